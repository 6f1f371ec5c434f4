//! A document in the fragment of a URL: `#v1=`, then its JSON, deflated, in URL-safe Base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::Document;
use super::saved::{VERSION, check_version};
use crate::error::{Error, Result};
use crate::limits::MAX_DOCUMENT;

impl Document {
    /// The fragment, with its `#`.
    ///
    /// ```
    /// use sparsescope::session::Document;
    /// let link = format!("https://example.org/{}", Document::default().to_fragment());
    /// assert_eq!(Document::from_link(&link), Some(Ok(Document::default())));
    /// assert!(Document::from_link(&link[..100]).unwrap().is_err());
    /// ```
    pub fn to_fragment(&self) -> String {
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(self.to_json().as_bytes(), 6);
        format!("#v{VERSION}={}", URL_SAFE_NO_PAD.encode(deflated))
    }

    /// The document in a link or a fragment, or `None` if it is some other link.
    pub fn from_link(link: &str) -> Option<Result<Self>> {
        let (version, payload) =
            link.rsplit('#').next()?.trim().strip_prefix('v')?.split_once('=')?;
        let version = version.parse().ok()?;
        Some(check_version(version).and_then(|()| Self::from_payload(payload)))
    }

    fn from_payload(payload: &str) -> Result<Self> {
        let damaged =
            || Error::new("this link is damaged; it was probably cut short when it was copied");
        // A link at the end of a sentence often takes the punctuation with it.
        let deflated = URL_SAFE_NO_PAD
            .decode(payload.trim_end_matches(['.', ',', ')']))
            .map_err(|_| damaged())?;
        let json =
            decompress_to_vec_zlib_with_limit(&deflated, MAX_DOCUMENT).map_err(
                |error| match error.status {
                    TINFLStatus::HasMoreOutput => {
                        Error::new("this link holds more than the limit of 4 MiB")
                    }
                    _ => damaged(),
                },
            )?;
        Self::from_json(&String::from_utf8_lossy(&json))
    }
}
