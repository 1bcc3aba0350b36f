//! The ways in which four blocks can lie in one vector.

use std::ops::Range;

use crate::data::Order;
use crate::model::{Block, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    pub order: [Block; 4],
    /// For each of [`Block::ALL`].
    pub layouts: [Order; 4],
}

impl Packing {
    pub fn standard(layout: Order) -> Self {
        Self {
            order: Block::ALL,
            layouts: [layout; 4],
        }
    }

    pub fn transpose(&mut self, block: Block) {
        self.layouts[block as usize] = self.layouts[block as usize].other();
    }

    /// Where `block` lies, given the rows and columns of all four.
    pub fn range(self, block: Block, sizes: [(usize, usize); 4]) -> Range<usize> {
        let length = |block: Block| sizes[block as usize].0 * sizes[block as usize].1;
        let before = self.order.into_iter().take_while(|&other| other != block);
        let start = before.map(length).sum();
        start..start + length(block)
    }

    /// The place within `block` of each of its entries, taken column by column.
    pub fn places(
        self,
        block: Block,
        (rows, columns): (usize, usize),
    ) -> impl Iterator<Item = usize> {
        let layout = self.layouts[block as usize];
        (0..rows * columns).map(move |index| match layout {
            Order::Columns => index,
            Order::Rows => index % rows * columns + index / rows,
        })
    }

    /// The place in the whole vector of each entry of θ, taken in the exercise's order.
    pub fn all_places(self, shape: Shape) -> impl Iterator<Item = usize> {
        let sizes = Block::ALL.map(|block| block.size(shape));
        Block::ALL.into_iter().flat_map(move |block| {
            let start = self.range(block, sizes).start;
            self.places(block, block.size(shape))
                .map(move |place| start + place)
        })
    }

    /// A vector that was packed in this way, rearranged as the exercise packs θ.
    pub fn unpack(self, packed: &[f64], shape: Shape) -> Vec<f64> {
        self.all_places(shape).map(|place| packed[place]).collect()
    }
}
