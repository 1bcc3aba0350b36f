//! How the values of an example make a picture.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::Settings;
use crate::error::{Result, ensure};

/// How a matrix or a picture is unrolled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// The first index runs fastest, as in MATLAB.
    Columns,
    /// The last index runs fastest, as in NumPy.
    #[default]
    Rows,
}

impl Order {
    pub fn other(self) -> Self {
        match self {
            Self::Columns => Self::Rows,
            Self::Rows => Self::Columns,
        }
    }
}

/// One channel after another, each in `order`. It may have more pixels than an example has values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Tile {
    pub width: usize,
    pub height: usize,
    #[tsify(type = "1 | 3")]
    pub channels: usize,
    pub order: Order,
}

/// The side and channels of the square picture that has this many values, if there is one.
pub fn square(visible: usize) -> Option<(usize, usize)> {
    let sides = [1, 3].map(|channels| ((visible / channels).isqrt(), channels));
    sides
        .into_iter()
        .find(|&(side, channels)| side > 1 && side * side * channels == visible)
}

impl Tile {
    pub fn new(width: usize, height: usize, channels: usize, order: Order) -> Self {
        Self {
            width,
            height,
            channels,
            order,
        }
    }

    /// A tile may have pixels to spare, as a guessed one does.
    pub fn check(self, visible: usize) -> Result<Self> {
        ensure!(
            [1, 3].contains(&self.channels)
                && (visible..=visible.saturating_mul(2)).contains(&self.values()),
            "tile_shape does not fit an example of {visible} values"
        );
        Ok(self)
    }

    /// For values that come with no shape: a square, else the nearest rectangle, else a padded one.
    pub fn guess(visible: usize, order: Order) -> Self {
        if let Some((side, channels)) = square(visible) {
            return Self::new(side, side, channels, order);
        }
        let (side, narrowest) = (visible.isqrt(), (visible / 2).isqrt().max(1));
        let exact = (narrowest..=side).rfind(|&width| visible.is_multiple_of(width));
        let width = exact.unwrap_or(side + 1);
        Self::new(width, visible.div_ceil(width), 1, order)
    }

    /// The same values, drawn mirrored about the diagonal.
    pub fn transposed(self) -> Self {
        Self::new(self.height, self.width, self.channels, self.order.other())
    }

    pub fn values(self) -> usize {
        (self.width.saturating_mul(self.height)).saturating_mul(self.channels)
    }

    /// `settings`, changed to cut patches of this shape if there can be such patches.
    pub(crate) fn cut_by(self, settings: Settings) -> Settings {
        let cutting = Settings {
            patch: self.width,
            channels: self.channels,
            ..settings
        };
        match self.width == self.height && cutting.check().is_ok() {
            true => cutting,
            false => settings,
        }
    }
}
