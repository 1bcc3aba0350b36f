//! Patches from random pictures at random places.

use ndarray::{ArrayView3, s};
use rand::RngExt;

use crate::random::Generator;

/// Whitening wraps round the border, which leaves false edges there.
const MARGIN: usize = 4;

/// The top left corner of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub picture: u32,
    pub row: u32,
    pub column: u32,
}

/// Draws `count` places for patches of `side` pixels, in pictures of these heights and widths.
///
/// Pictures smaller than a patch are passed over; the result is `None` if all of them are.
pub fn draw_places(
    sizes: &[(usize, usize)],
    side: usize,
    count: usize,
    random: &mut Generator,
) -> Option<Vec<Place>> {
    let usable: Vec<usize> = (0..sizes.len())
        .filter(|&index| sizes[index].0.min(sizes[index].1) >= side)
        .collect();
    if usable.is_empty() {
        return None;
    }
    let draw = |_| {
        let picture = usable[random.random_range(0..usable.len() as u32) as usize];
        let (height, width) = sizes[picture];
        Place {
            picture: picture as u32,
            row: draw_offset(height - side, random),
            column: draw_offset(width - side, random),
        }
    };
    Some((0..count).map(draw).collect())
}

fn draw_offset(room: usize, random: &mut Generator) -> u32 {
    let margin = MARGIN.min(room / 2);
    random.random_range(margin as u32..=(room - margin) as u32)
}

/// Unrolls one patch into `example`: channel after channel, each column by column.
pub fn cut(picture: ArrayView3<f32>, place: Place, side: usize, example: &mut [f32]) {
    let (row, column) = (place.row as usize, place.column as usize);
    let patch = picture.slice(s![.., row..row + side, column..column + side]);
    for (plane, values) in patch.outer_iter().zip(example.chunks_mut(side * side)) {
        for (y, line) in plane.outer_iter().enumerate() {
            for (x, &value) in line.iter().enumerate() {
                values[x * side + y] = value;
            }
        }
    }
}
