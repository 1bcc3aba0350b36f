//! Weights from someone's own run, which come with no settings and often with no sizes.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::decision::Decision;
use super::names;
use super::packing::Packing;
use crate::data::zca::Zca;
use crate::data::{Order, Preparation, Scaling, Tile, square};
use crate::error::{Result, ensure, error};
use crate::floats::doubles;
use crate::formats::Arrays;
use crate::model::{Block, Decoder, Model, Shape, other_layer_size};
use crate::text::count_of;
use crate::{SavedRun, Settings, Whitening};

/// A length fits the more networks, the larger they may be.
const MOST_HIDDEN: usize = 1024;
/// A [`symmetry`] that chance does not give.
const TRAINED: f64 = 0.3;

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct BareTheta {
    /// As in the file.
    #[serde(with = "doubles")]
    #[tsify(type = "Float64Array")]
    pub values: Vec<f64>,
    /// Every network that has this many weights, the likeliest first. The decoder is a guess.
    pub shapes: Vec<Shape>,
    /// Fixed by the file, by data read with it or by a hint. Otherwise, ask which of `shapes`.
    pub shape: Option<Shape>,
    /// From `meanPatch` and `ZCAWhite` beside θ.
    pub zca: Option<Zca>,
    /// How an example of each of `shapes` is drawn.
    pub tiles: Vec<Tile>,
    /// How the matrices are unrolled. Until the shape is known, the weights cannot tell.
    pub layout: Option<Order>,
    pub description: String,
    /// The layout, once it is known.
    pub decisions: Vec<Decision>,
}

impl BareTheta {
    /// θ and what the file says of it, if it has one.
    pub(super) fn find(file: &Arrays) -> Result<Option<Self>> {
        let named = named_theta(file)?;
        let is_named = named.is_some();
        let Some((values, blocks)) =
            named.map_or_else(|| lone_vector(file), |found| Ok(Some(found)))?
        else {
            return Ok(None);
        };
        let zca = find_zca(file)?;
        let stated = |names| {
            let scalar = file.first_called(names).filter(|array| array.size() == 1);
            scalar.map(|array| file.number(&array.name)).transpose()
        };
        let known = blocks
            .map(|shape| shape.visible)
            .or(zca.as_ref().map(|zca| zca.mean.len()));
        let visible = known.map(|size| size as f64).or(stated(names::VISIBLE)?);
        let hidden = blocks
            .map(|shape| shape.hidden as f64)
            .or(stated(names::HIDDEN)?);

        let decoder = if zca.is_some() {
            Decoder::Linear
        } else {
            Decoder::Sigmoid
        };
        let is =
            |size: usize, stated: Option<f64>| stated.is_none_or(|stated| stated == size as f64);
        let is_picture = |shape: &Shape| square(shape.visible).is_some();
        // Untrained weights have no symmetry, and then a network that compresses is the better guess.
        let likelihood = |shape: Shape| {
            let compresses = f64::from(shape.hidden < shape.visible);
            2.0 * f64::from(is_picture(&shape))
                + symmetry(&values, shape)
                + TRAINED / 2.0 * compresses
        };
        let mut ranked: Vec<_> = (1..=MOST_HIDDEN)
            .filter_map(|h| Some(Shape::new(other_layer_size(values.len(), h)?, h, decoder)))
            .filter(|shape| {
                shape.visible > 1 && is(shape.visible, visible) && is(shape.hidden, hidden)
            })
            .map(|shape| (shape, likelihood(shape)))
            .collect();
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        let shapes: Vec<_> = ranked.into_iter().map(|(shape, _)| shape).collect();

        if !is_named && !shapes.iter().any(is_picture) {
            return Ok(None);
        }
        let sizes = match visible.or(hidden) {
            Some(_) => "the sizes given beside it".into(),
            None => format!("at most {MOST_HIDDEN} hidden units"),
        };
        let length = count_of(values.len(), "value");
        ensure!(
            !shapes.is_empty(),
            "θ has {length}, which fits no network with {sizes}"
        );
        Ok(Some(Self {
            tiles: (shapes
                .iter()
                .map(|shape| Tile::guess(shape.visible, file.order)))
            .collect(),
            layout: blocks.map(|_| Order::Columns),
            values,
            shapes,
            shape: None,
            zca,
            description: String::new(),
            decisions: Vec::new(),
        }))
    }

    /// The sizes of example that it allows.
    pub(super) fn visible(&self) -> Vec<usize> {
        self.shapes.iter().map(|shape| shape.visible).collect()
    }

    /// Picks the shape, if only one is left or one has the first of `visible` that any has.
    pub fn settle(mut self, visible: &[usize], layout: Option<Order>) -> Self {
        let of_size = |&size| self.shapes.iter().find(|shape| shape.visible == size);
        self.shape = match self.shapes[..] {
            [only] => Some(only),
            _ => visible.iter().find_map(of_size).copied(),
        };
        self.layout = layout
            .or(self.shape.map(|shape| self.layout_for(shape)))
            .or(self.layout);
        let network = match self.shape {
            Some(Shape {
                visible, hidden, ..
            }) => format!("for a {visible} → {hidden} network"),
            None => format!("that fits {} sizes of network", self.shapes.len()),
        };
        let mut clauses = vec![format!(
            "A θ of {} {network}",
            count_of(self.values.len(), "value")
        )];
        clauses.extend((self.layout == Some(Order::Rows)).then(|| "laid out row by row".into()));
        clauses
            .extend((self.zca.is_some()).then(|| "with ZCA whitening and a linear decoder".into()));
        self.description = clauses.join(", ") + ".";
        let decide = |layout| Decision::new("layout", layout, &[Order::Columns, Order::Rows]);
        self.decisions = self.layout.iter().map(decide).collect();
        self
    }

    /// A run with no history, for the one of `shapes` with these sizes. What θ does not fix comes
    /// from `settings`. The decoder and the preparation are known only if θ came with a ZCA.
    pub fn into_run(
        self,
        visible: usize,
        hidden: usize,
        mut settings: Settings,
    ) -> Result<SavedRun> {
        if self.zca.is_some() {
            (settings.decoder, settings.whitening) = (Decoder::Linear, Whitening::Zca);
        }
        let shape = Shape::new(visible, hidden, settings.decoder);
        let has_sizes = |other: &Shape| (other.visible, other.hidden) == (visible, hidden);
        let length = count_of(self.values.len(), "value");
        let tile = *(self
            .shapes
            .iter()
            .position(has_sizes)
            .and_then(|at| self.tiles.get(at)))
        .ok_or_else(|| error!("A θ of {length} does not fit a {visible} → {hidden} network."))?;
        let mut model = Model::new(shape, self.values.clone())?;
        if self.layout_for(shape) == Order::Rows {
            model.theta = from_rows(&self.values, shape);
        }
        let settings = tile.cut_by(Settings { hidden, ..settings });
        settings.check()?;
        let unfitted = Preparation::new(settings.whitening == Whitening::Spectrum, Scaling::Unit);
        Ok(SavedRun {
            model,
            settings,
            tile,
            preparation: Preparation {
                zca: self.zca,
                ..unfitted
            },
            history: Vec::new(),
            fingerprint: None,
            provenance: None,
        })
    }

    /// Ours, unless the weights plainly say that NumPy's `reshape` unrolled them.
    fn layout_for(&self, shape: Shape) -> Order {
        self.layout.unwrap_or_else(|| {
            let if_rows = symmetry(&from_rows(&self.values, shape), shape);
            match if_rows > symmetry(&self.values, shape) + TRAINED {
                true => Order::Rows,
                false => Order::Columns,
            }
        })
    }
}

fn from_rows(theta: &[f64], shape: Shape) -> Vec<f64> {
    Packing::standard(Order::Rows).unpack(theta, shape)
}

/// The cosine between W1 and W2ᵀ. Training makes a unit write back much what it looks for, so this
/// is high with the right sizes and layout, and near 0 with wrong ones or untrained weights.
fn symmetry(theta: &[f64], shape: Shape) -> f64 {
    let blocks = shape.split(theta);
    let lengths = (blocks.w1.pow2().sum() * blocks.w2.pow2().sum()).sqrt();
    (&blocks.w1 * &blocks.w2.t()).sum() / lengths.max(f64::MIN_POSITIVE)
}

/// θ, and its shape where it was put together from its blocks.
type Found = Option<(Vec<f64>, Option<Shape>)>;

fn named_theta(file: &Arrays) -> Result<Found> {
    // After training, the exercise leaves the random start in `theta`.
    let whole = file.first_called(&[names::TRAINED_THETA, names::THETA].concat());
    if let Some(theta) = whole.filter(|theta| theta.rank() == 1) {
        return Ok(Some((file.all_numbers(&theta.name)?, None)));
    }
    let blocks = Block::ALL.map(|block| file.first_called(&names::of_block(block)));
    let [Some(w1), Some(w2), Some(b1), Some(b2)] = blocks else {
        return Ok(None);
    };
    let shape = Shape::new(b2.size(), b1.size(), Decoder::Sigmoid);
    let mut theta = Vec::new();
    for (array, block) in [w1, w2, b1, b2].into_iter().zip(Block::ALL) {
        let (rows, columns) = block.size(shape);
        theta.extend(file.numbers(&array.name, rows.saturating_mul(columns))?);
    }
    // Keras keeps each matrix transposed, which is the same as unrolling it by rows.
    if w1.shape().first() != Some(&shape.hidden) {
        theta = from_rows(&theta, shape);
    }
    Ok(Some((theta, Some(shape))))
}

/// `numpy.save` keeps no name. Weights have both signs and are not whole, unlike labels or pixels.
fn lone_vector(file: &Arrays) -> Result<Found> {
    let values = match Vec::from_iter(file.arrays.iter().filter(|array| array.rank() > 0))[..] {
        [only] if only.rank() == 1 => file.all_numbers(&only.name)?,
        _ => return Ok(None),
    };
    let are_weights = values
        .iter()
        .any(|value| *value < 0.0 && value.fract() != 0.0);
    Ok(are_weights.then_some((values, None)))
}

fn find_zca(file: &Arrays) -> Result<Option<Zca>> {
    let [Some(mean), Some(matrix)] =
        [names::ZCA_MEAN, names::ZCA_MATRIX].map(|names| file.first_called(names))
    else {
        return Ok(None);
    };
    Ok(Some(Zca {
        mean: file.all_numbers(&mean.name)?,
        matrix: file.numbers(&matrix.name, mean.size().saturating_pow(2))?,
    }))
}
