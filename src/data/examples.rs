//! The v×m matrix x, and working through it a block at a time.

use std::borrow::Cow;
use std::ops::Range;

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::Floats;
use crate::error::{Result, ensure, error};
use crate::text::{count, first_not_finite};

const BLOCK_EXAMPLES: usize = 512;
/// Training holds the examples in a WebAssembly memory, whose largest allocation is 2 GiB.
const MAX_BYTES: f64 = 1.5e9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Examples {
    /// v, the number of values in an example.
    pub visible: usize,
    /// m, the number of examples.
    pub count: usize,
    /// One example after another: x, column by column.
    pub values: Floats,
}

impl Examples {
    /// `values` holds one example after another.
    pub fn new(visible: usize, values: Vec<f32>) -> Result<Self> {
        let examples = Self {
            visible,
            count: values.len() / visible.max(1),
            values: values.into(),
        };
        examples.check().map(|()| examples)
    }

    pub(crate) fn zeros(visible: usize, examples: usize) -> Result<Self> {
        let bytes = 4.0 * visible as f64 * examples as f64;
        let [m, v, megabytes] = [examples, visible, (bytes / 1e6).ceil() as usize].map(count);
        let need = format!("{m} examples of {v} values need {megabytes} MB of memory");
        let (limit, advice) = (MAX_BYTES / 1e9, "choose fewer examples or smaller patches");
        ensure!(
            bytes <= MAX_BYTES,
            "{need}, and the limit is {limit} GB: {advice}."
        );
        let values = Floats::zeros(visible * examples);
        Ok(Self {
            visible,
            count: examples,
            values: values.ok_or_else(|| error!("{need}, which is not free: {advice}."))?,
        })
    }

    /// Takes the examples along the first axis of `values`, of which there is at least one.
    #[cfg(feature = "files")]
    pub(crate) fn copy_of<D: ndarray::Dimension>(
        values: ndarray::ArrayView<f32, D>,
    ) -> Result<Self> {
        let count = values.shape()[0];
        let mut copy = Self::zeros(values.len() / count, count)?;
        let mut filled = 0;
        for block in values.axis_chunks_iter(ndarray::Axis(0), BLOCK_EXAMPLES) {
            let in_order = || {
                super::picture::in_rows(block.view())
                    .into_raw_vec_and_offset()
                    .0
                    .into()
            };
            let block = block.as_slice().map_or_else(in_order, Cow::Borrowed);
            copy.values.set(filled, &block);
            filled += block.len();
        }
        Ok(copy)
    }

    pub(crate) fn check_size(&self) -> Result<()> {
        let (length, visible, count) = (self.values.len(), self.visible, self.count);
        ensure!(
            visible > 0 && visible.checked_mul(count) == Some(length),
            "{length} values are not {count} examples of {visible} each."
        );
        Ok(())
    }

    /// Refuses values that do not make whole examples, or are not finite.
    pub fn check(&self) -> Result<()> {
        self.check_size()?;
        for (first, block) in self.blocks() {
            if let Some((at, value)) = first_not_finite(&block) {
                let number = first + at / self.visible + 1;
                return Err(error!("Example {number} holds {value}."));
            }
        }
        Ok(())
    }

    /// The values of these examples, or of as many of them as there are.
    pub(crate) fn get(&self, range: Range<usize>) -> Cow<'_, [f32]> {
        let start = |example: usize| example.min(self.count) * self.visible;
        self.values.get(start(range.start)..start(range.end))
    }

    /// Each block, after the number of its first example.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = (usize, Cow<'_, [f32]>)> {
        let starts = (0..self.count).step_by(BLOCK_EXAMPLES);
        starts.map(|first| (first, self.get(first..first + BLOCK_EXAMPLES)))
    }

    /// A block with an example in each row.
    pub(crate) fn rows<'a>(&self, block: &'a [f32]) -> ArrayView2<'a, f32> {
        let shape = (block.len() / self.visible, self.visible);
        ArrayView2::from_shape(shape, block).expect("whole examples")
    }

    /// Changes the values a block at a time.
    pub(crate) fn update(&mut self, mut change: impl FnMut(&mut [f32])) {
        for first in (0..self.count).step_by(BLOCK_EXAMPLES) {
            let mut block = self.get(first..first + BLOCK_EXAMPLES).into_owned();
            change(&mut block);
            self.values.set(first * self.visible, &block);
        }
    }

    /// A copy of the examples with these numbers.
    pub(crate) fn pick(&self, numbers: &[usize]) -> Result<Self> {
        self.check_size()?;
        let mut picked = Self::zeros(self.visible, numbers.len())?;
        let mut filled = 0;
        let runs = numbers.chunk_by(|one, next| one + 1 == *next);
        for run in runs.flat_map(|run| run.chunks(BLOCK_EXAMPLES)) {
            let values = self.get(run[0]..run[0] + run.len());
            picked.values.set(filled, &values);
            filled += values.len();
        }
        Ok(picked)
    }

    /// Sets of one size, one after another.
    #[cfg(feature = "files")]
    pub(crate) fn join(mut sets: Vec<Self>) -> Result<Self> {
        if sets.len() == 1 {
            return Ok(sets.remove(0));
        }
        let mut joined = Self::zeros(sets[0].visible, sets.iter().map(|set| set.count).sum())?;
        let mut filled = 0;
        for (_, block) in sets.iter().flat_map(Self::blocks) {
            joined.values.set(filled, &block);
            filled += block.len();
        }
        Ok(joined)
    }
}
