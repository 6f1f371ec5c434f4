//! The plain numbers that make up nearly every text file, read eight digits at a time.

/// A number of 1 to 15 digits that is followed by white space, and where it ends.
#[inline(always)]
pub(super) fn digits(text: &[u8], at: usize) -> Option<(u64, usize)> {
    let (mut number, mut len) = eight(text.get(at..)?.first_chunk()?);
    if len == 8 {
        let (rest, more) = eight(text.get(at + 8..)?.first_chunk()?);
        (number, len) = (number * TENS[more] + rest, len + more);
    }
    ((1..16).contains(&len) && text[at + len].is_ascii_whitespace()).then_some((number, at + len))
}

/// A real number that is followed by white space, and where it ends.
#[inline(always)]
pub(super) fn real(text: &[u8], at: usize) -> Option<(f64, usize)> {
    let rest = text.get(at..)?;
    let (real, len) = match rest.first_chunk().and_then(decimal) {
        Some(found) => found,
        None => fast_float2::parse_partial(rest).ok()?,
    };
    rest.get(len)?.is_ascii_whitespace().then_some((real, at + len))
}

const TENS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// For each power of ten up to 27: its reciprocal, rounded down to 64 bits, and the power of two
/// that this was multiplied by.
const TENTHS: [(u64, u32); 28] = {
    let (mut all, mut power) = ([(0, 0); 28], 0);
    while power < 28 {
        let fives = 5u128.pow(power);
        let shift = 64 + fives.ilog2();
        all[power as usize] = ((((1 << shift) - 1) / fives) as u64, shift + power);
        power += 1;
    }
    all
};

/// The number that the leading digits make, and how many they are. The bytes are classified and
/// converted at once, so the length costs no branch.
#[inline(always)]
fn eight(bytes: &[u8; 8]) -> (u64, usize) {
    const EACH: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(*bytes) ^ (EACH * u64::from(b'0'));
    let len = ((digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80)).trailing_zeros() / 8;
    let digits = digits.checked_shl(64 - 8 * len).unwrap_or(0);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, len as usize)
}

/// A number such as `-1.25e-03`, and its length. The general parser branches on the sign and on
/// each of the last digits, which are as good as random; whatever else there is, is left to it.
#[inline(always)]
fn decimal(text: &[u8; 40]) -> Option<(f64, usize)> {
    let digit = |at: usize| text.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|it| *it < 10);
    let sign = usize::from(text[0] == b'-');
    let (mut number, mut at) = (u64::from(digit(sign)?), sign + 1);
    while let Some(next) = digit(at).filter(|_| at < 8) {
        (number, at) = (10 * number + u64::from(next), at + 1);
    }
    let (&b'.', rest) = text.get(at..)?.split_first()? else { return None };
    let whole = if number == 0 { 0 } else { at - sign };
    let mut places = 0;
    for (nth, bytes) in rest.first_chunk::<24>()?.as_chunks().0.iter().enumerate() {
        let (more, len) = std::hint::select_unpredictable(places == 8 * nth, eight(bytes), (0, 0));
        (number, places) = (number.wrapping_mul(TENS[len]).wrapping_add(more), places + len);
    }
    if whole + places > 19 {
        return None;
    }
    at += 1 + places;
    if text[at] | 0x20 == b'e' {
        let is_small = text[at + 1] == b'-';
        at += 1 + usize::from(is_small | (text[at + 1] == b'+'));
        let mut exponent = usize::from(digit(at)?);
        if let Some(next) = digit(at + 1) {
            (exponent, at) = (10 * exponent + usize::from(next), at + 1);
        }
        at += 1;
        places = if is_small { places + exponent } else { places.checked_sub(exponent)? };
    }
    let size = divided(number, places).filter(|_| digit(at).is_none())?;
    Some((f64::from_bits(size.to_bits() | (sign as u64) << 63), at))
}

/// `number / 10^places`, correctly rounded, unless it is too near a tie to tell. This is the first
/// step of Lemire's "Number Parsing at a Gigabyte per Second".
#[inline(always)]
fn divided(number: u64, places: usize) -> Option<f64> {
    let (&(tenths, shift), spare) = (TENTHS.get(places)?, 63 - number.checked_ilog2()?);
    // The scaled quotient lies between `least` and `least + 2`. If both round alike, so does it.
    let least = ((u128::from(number << spare) * u128::from(tenths)) >> 66) as i64;
    let scale = f64::from_bits(u64::from(1023 + 66 - shift - spare) << 52);
    (least as f64 == (least + 2) as f64).then_some(least as f64 * scale)
}

#[cfg(test)]
mod tests {
    #[test]
    fn reals_are_read_as_the_standard_library_reads_them() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let near = rng.f64() * 10f64.powi(rng.i32(-12..9));
            let token = match rng.u8(..5) {
                0 => format!("{near:e}"),
                1 => format!("-{near:.*}", rng.usize(..26)),
                2 => format!("{near:.*E}", rng.usize(..21)),
                // Halfway between two neighbours, or just beside that.
                3 => {
                    format!("{}.{}e15", rng.u8(5..9), 10 * rng.u64(..10u64.pow(15)) + rng.u64(4..7))
                }
                _ => (0..rng.u8(1..12))
                    .flat_map(|_| rng.choice(*b"00159..-+e").map(char::from))
                    .collect(),
            };
            let found = super::real(format!("{token:80}").as_bytes(), 0);
            let wanted = token.parse().ok().map(|real: f64| (real.to_bits(), token.len()));
            assert_eq!(found.map(|(real, end)| (real.to_bits(), end)), wanted, "{token}");
        }
    }
}
