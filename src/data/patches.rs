//! Patches from pictures: at random places for training, or on a grid.

use ndarray::{ArrayView3, s};
use rand::RngExt;

use super::{Examples, Picture};
use crate::error::{Result, ensure, error};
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

/// Fills `examples`. The pictures are visited in turn, so only one is ever copied.
pub(super) fn cut_at_random(
    pictures: &[Picture],
    side: usize,
    random: &mut Generator,
    examples: &mut Examples,
) -> Result<()> {
    let sizes: Vec<_> = pictures.iter().map(|one| (one.height, one.width)).collect();
    let places = draw_places(&sizes, side, examples.count, random)
        .ok_or_else(|| error!("No image is as large as a patch of {side}×{side} pixels."))?;
    let mut by_picture = vec![Vec::new(); pictures.len()];
    for (position, place) in places.into_iter().enumerate() {
        by_picture[place.picture as usize].push((position, place));
    }
    for (picture, places) in pictures.iter().zip(by_picture) {
        cut_into(picture, places, side, examples);
    }
    Ok(())
}

/// The patches whose corners lie `stride` pixels apart, row by row, and the number in a row.
pub fn cut_grid(picture: &Picture, side: usize, stride: usize) -> Result<(Examples, usize)> {
    picture.check()?;
    ensure!(side > 0 && stride > 0, "A side or a stride cannot be 0.");
    ensure!(
        picture.width.min(picture.height) >= side,
        "This photograph is smaller than one patch."
    );
    let [columns, rows] = [picture.width, picture.height].map(|all| (all - side) / stride + 1);
    let mut examples = Examples::zeros(side * side * picture.channels, columns * rows)?;
    let places = (0..columns * rows).map(|at| Place {
        picture: 0,
        row: (at / columns * stride) as u32,
        column: (at % columns * stride) as u32,
    });
    cut_into(picture, places.enumerate().collect(), side, &mut examples);
    Ok((examples, columns))
}

fn cut_into(picture: &Picture, places: Vec<(usize, Place)>, side: usize, examples: &mut Examples) {
    let (planes, mut example) = (picture.planes(), vec![0.0; examples.visible]);
    for (position, place) in places {
        cut(planes.view(), place, side, &mut example);
        examples.values.set(position * example.len(), &example);
    }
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
