//! The changes that the page's controls make. Each gives a valid encoding or says why not.

use super::LevelExpr::{Block, Dim, Offset};
use super::{Encoding, Level, LevelKind, Property, Width};
use crate::error::{Result, refuse};

impl Encoding {
    /// The encoding with other widths for positions and coordinates.
    pub fn with_widths(&self, pos_width: Width, crd_width: Width) -> Self {
        Self { pos_width, crd_width, ..self.clone() }
    }

    /// Gives a level another kind, along with what that kind plainly needs: a nonunique parent
    /// for a singleton, and groups for a structured level.
    pub fn with_kind(&self, at: usize, kind: LevelKind) -> Result<Self> {
        let mut levels = self.levels.clone();
        let kept = levels[at].properties().filter(|property| kind.takes(*property));
        levels[at] =
            kept.fold(Level::new(levels[at].expr.clone(), kind), |level, it| level.with(it, true));
        match (kind, &self.levels[at].expr) {
            (LevelKind::Singleton, _) if at > 0 && !self.is_counted() => {
                if !levels[at - 1].kind.takes(Property::Nonunique) {
                    refuse!("singleton needs a compressed level above it");
                }
                levels[at - 1].nonunique = true;
                levels[at].soa = levels[at - 1].soa;
            }
            (LevelKind::Structured { m, .. }, &Dim(dim)) => {
                levels[at].expr = Offset(dim, m);
                levels.insert(at, Level::new(Block(dim, m), LevelKind::Dense));
            }
            (LevelKind::Structured { m, .. }, &Offset(dim, _)) => {
                resize_blocks(&mut levels, dim, m)
            }
            _ if self.levels[at].kind == LevelKind::Singleton && at > 0 => {
                levels[at - 1].nonunique = false
            }
            _ => {}
        }
        let orphaned =
            |below: &Level| below.kind == LevelKind::Singleton && !kind.has_coordinates();
        if !self.is_counted() && levels.get(at + 1).is_some_and(orphaned) {
            refuse!("the singleton below needs a compressed level above it");
        }
        self.with_levels(levels)
    }

    /// Switches a property. `soa` switches for the whole run of singleton levels, as MLIR demands.
    pub fn with_property(&self, at: usize, property: Property, on: bool) -> Result<Self> {
        let mut levels = self.levels.clone();
        let shares =
            |level: &&Level| property == Property::Soa && level.kind == LevelKind::Singleton;
        let before = levels[..at].iter().rev().take_while(shares).count();
        let after = levels[at + 1..].iter().take_while(shares).count();
        for level in &mut levels[at - before..=at + after] {
            *level = level.clone().with(property, on);
        }
        self.with_levels(levels)
    }

    /// Splits the dimension of a level into blocks of `size`, or joins it again if `size` is 1.
    pub fn with_block_size(&self, at: usize, size: u64) -> Result<Self> {
        let mut levels = self.levels.clone();
        let Some(dim) = levels[at].expr.dim() else { refuse!("only a dimension can be split") };
        if !(1..=crate::limits::MAX_SIZE).contains(&size) {
            refuse!("a block has from 1 to 2^62 cells");
        }
        if size == 1 {
            levels.retain(|level| !matches!(level.expr, Offset(of, _) if of == dim));
            let outer = levels.iter_mut().filter(|level| level.expr.dim() == Some(dim));
            outer.for_each(|level| level.expr = Dim(dim));
        } else if levels[at].expr == Dim(dim) {
            levels[at].expr = Block(dim, size);
            levels.push(Level::new(Offset(dim, size), LevelKind::Dense));
        } else {
            resize_blocks(&mut levels, dim, size);
        }
        self.with_levels(levels)
    }

    /// Moves what one level holds to another level. Kinds belong to levels and stay where they
    /// are, so swapping the two levels of CSR gives CSC.
    pub fn with_moved(&self, from: usize, to: usize) -> Result<Self> {
        let mut exprs: Vec<_> = self.levels.iter().map(|level| level.expr.clone()).collect();
        let moved = exprs.remove(from);
        exprs.insert(to, moved);
        let levels =
            self.levels.iter().zip(exprs).map(|(level, expr)| Level { expr, ..level.clone() });
        self.with_levels(levels.collect())
    }

    fn with_levels(&self, levels: Vec<Level>) -> Result<Self> {
        let changed = Self { levels, ..self.clone() }.checked()?;
        changed.check_buildable(self.rank()).map(|()| changed)
    }
}

fn resize_blocks(levels: &mut [Level], dim: usize, new_size: u64) {
    for level in levels.iter_mut().filter(|level| level.expr.dim() == Some(dim)) {
        if let Block(_, size) | Offset(_, size) = &mut level.expr {
            *size = new_size;
        }
        if let LevelKind::Structured { m, .. } = &mut level.kind
            && new_size <= u8::MAX.into()
        {
            *m = new_size;
        }
    }
}
