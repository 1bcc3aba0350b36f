//! The one error of the library.

pub type Result<T> = std::result::Result<T, Error>;

/// Why something was refused, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl Error {
    /// Makes a sentence of a clause about a file.
    #[cfg(feature = "files")]
    pub(crate) fn about(&self, file: &str) -> Self {
        Self(format!("{file}: {}.", self.0.trim_end_matches('.')))
    }
}

macro_rules! error {
    ($($words:tt)*) => { $crate::Error(format!($($words)*)) };
}

macro_rules! ensure {
    ($condition:expr, $($words:tt)*) => {
        if let false = $condition {
            return Err($crate::error::error!($($words)*));
        }
    };
}

pub(crate) use {ensure, error};
