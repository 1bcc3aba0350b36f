//! The pipeline: draw examples from a source, then fit a preparation or repeat a saved one.

use std::ops::Range;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::picture::{fit_within, with_channels};
use super::{
    Examples, Fingerprint, Moments, Order, Picture, Preparation, Provenance, Scaling, Source, Tile,
    patches, spectrum,
};
use crate::random::{Stream, generator};
use crate::settings::MOST_EXAMPLES;
use crate::{Optimizer, Result, Settings, Whitening};

/// Examples that are ready for training, with all that a model must remember of them.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Dataset {
    #[serde(flatten)]
    pub examples: Examples,
    pub tile: Tile,
    pub preparation: Preparation,
    /// Whether the source had been through `preparation` already, and was used as it is.
    pub verbatim: bool,
    /// Which of the source's ready-made examples these are, counted from 0, unless they are all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picked: Option<Vec<usize>>,
    pub fingerprint: Fingerprint,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct PrepareOptions {
    /// Repeats a saved preparation instead of fitting one to these examples.
    pub preparation: Option<Preparation>,
    /// Says that the source has been through `preparation` already.
    #[tsify(type = "boolean")]
    pub verbatim: Option<bool>,
    /// Gives examples that training did not draw: other patches, or the rest of a ready-made set.
    #[tsify(type = "boolean")]
    pub held_out: Option<bool>,
    /// Gives only this many examples, without changing which ones count as held out.
    pub limit: Option<usize>,
}

/// The same source and settings always give the same examples.
pub fn prepare(source: &Source, settings: &Settings) -> Result<Dataset> {
    prepare_with(source, settings, PrepareOptions::default())
}

pub fn prepare_with(
    source: &Source,
    settings: &Settings,
    options: PrepareOptions,
) -> Result<Dataset> {
    settings.check()?;
    let held_out = options.held_out == Some(true);
    let saved = match options.preparation {
        // Held-out examples are prepared with the statistics of the training set, never their own.
        None if held_out => Some(prepare(source, settings)?.preparation),
        saved => saved,
    };
    let spectrum = match &saved {
        Some(saved) => saved.spectrum,
        None => source.visible().is_none() && settings.whitening == Whitening::Spectrum,
    };
    let count = settings.examples.min(options.limit.unwrap_or(usize::MAX));
    let (mut examples, tile, picked) = match source {
        Source::Images { images, .. } => {
            let (examples, tile) = cut(images, settings, count, spectrum, held_out)?;
            (examples, tile, None)
        }
        Source::Examples {
            examples,
            tile,
            shuffled,
            ..
        } => {
            examples.check_size()?;
            let in_order = *shuffled || saved.as_ref().is_some_and(|saved| saved.leading);
            let skipped = if held_out { settings.examples } else { 0 };
            let seed = (!in_order).then_some(settings.seed);
            let numbers = sample(examples.count, skipped..skipped + count, seed);
            let is_part = numbers.len() < examples.count;
            (examples.pick(&numbers)?, *tile, is_part.then_some(numbers))
        }
    };
    examples.check()?;
    if settings.whitening == Whitening::Zca {
        // A ZCA can take a minute, which nobody should wait for only to have the training refused.
        settings
            .shape(examples.visible)
            .check_memory(examples.count)?;
    }

    // A dictionary's raw examples may well be centred, so there a mean of 0 is no sign.
    let is_whitened =
        |saved: &Preparation| settings.sparsity.is_kl() && saved.has_decorrelated(source);
    let verbatim =
        (saved.as_ref()).is_some_and(|saved| options.verbatim == Some(true) || is_whitened(saved));
    let preparation = match saved {
        Some(saved) if verbatim => saved,
        Some(saved) => saved.apply_in_place(&mut examples).map(|()| saved)?,
        None => {
            let zca = settings.whitening == Whitening::Zca;
            let scaling = source.scaling(zca);
            // Only a sigmoid needs its examples within a range. Patches are clipped for every model,
            // so that their measures compare.
            let may_clip = settings.sparsity.is_kl() || source.visible().is_none();
            let clips = scaling == Scaling::Normalise && may_clip;
            Preparation::new(spectrum, scaling).fit(&mut examples, clips, zca)?
        }
    };
    Ok(Dataset {
        fingerprint: Fingerprint::of(&examples),
        provenance: source.provenance().cloned(),
        examples,
        tile,
        preparation,
        verbatim,
        picked,
    })
}

/// What patches are cut from: the picture in the settings' channels, reduced and, with `spectrum`,
/// whitened.
pub fn prepare_picture(picture: &Picture, settings: &Settings, spectrum: bool) -> Result<Picture> {
    settings.check()?;
    picture.check()?;
    let whiten = spectrum && !picture.whitened;
    let is_small = picture.width.min(picture.height) <= settings.resolution;
    if !whiten && is_small && picture.channels == settings.channels {
        return Ok(picture.clone());
    }
    let converted = with_channels(picture.planes(), settings.channels);
    let mut planes = fit_within(converted, settings.resolution);
    if whiten {
        planes = spectrum::whiten(planes.view());
    }
    let whitened = whiten || picture.whitened;
    Ok(Picture::from_planes(&picture.name, planes, whitened))
}

fn cut(
    images: &[Picture],
    settings: &Settings,
    count: usize,
    spectrum: bool,
    held_out: bool,
) -> Result<(Examples, Tile)> {
    let side = settings.patch;
    let tile = Tile::new(side, side, settings.channels, Order::Columns);
    let mut examples = Examples::zeros(tile.values(), count)?;
    let prepared = |image| prepare_picture(image, settings, spectrum);
    let pictures = images.iter().map(prepared).collect::<Result<Vec<_>>>()?;
    let stream = match held_out {
        true => Stream::HeldOutPatches,
        false => Stream::Patches,
    };
    let mut random = generator(settings.seed, stream);
    patches::cut_at_random(&pictures, side, &mut random, &mut examples)?;
    Ok((examples, tile))
}

/// The numbers below `all` that the seed's shuffle puts at these places, in rising order.
fn sample(all: usize, places: Range<usize>, seed: Option<u32>) -> Vec<usize> {
    let places = places.start.min(all)..places.end.min(all);
    let mut numbers = Vec::from_iter(0..all);
    if let Some(seed) = seed.filter(|_| places.len() < all) {
        let mut random = generator(seed, Stream::Examples);
        for place in 0..places.end {
            numbers.swap(
                place,
                random.random_range(place as u32..all as u32) as usize,
            );
        }
    }
    numbers[places.clone()].sort_unstable();
    numbers[places].to_vec()
}

/// v·h·m, from which L-BFGS alone takes seconds. The natural scenes have 1.6e7.
const LARGE_WORK: f64 = 1e8;

impl Settings {
    /// These settings, with as many of the source's ready-made examples as training can hold. A
    /// large set of the user's own gets mini-batches in the place of its preset's optimiser.
    pub fn for_source(mut self, source: &Source) -> Self {
        let (visible, count) = match source {
            Source::Examples { examples, .. } => {
                let shape = self.shape(examples.visible);
                let used = examples.count.min(shape.most_examples()).min(MOST_EXAMPLES);
                // A larger number does no harm, as long as the examples end first.
                if used < examples.count || used >= self.examples {
                    self.examples = used;
                }
                (examples.visible, used)
            }
            Source::Images {
                provenance: None, ..
            } => return self,
            Source::Images { .. } => (self.patch.pow(2) * self.channels, self.examples),
        };
        let is_large = visible as f64 * self.hidden as f64 * count as f64 >= LARGE_WORK;
        if is_large && self.optimizer == Self::preset(self.preset).optimizer {
            self.optimizer = Optimizer::Minibatch;
        }
        self
    }
}

impl Source {
    /// Patches are normalised, unless a ZCA follows.
    pub(crate) fn scaling(&self, zca: bool) -> Scaling {
        match self {
            Self::Examples { scaling, .. } => *scaling,
            Self::Images { .. } if zca => Scaling::Unit,
            Self::Images { .. } => Scaling::Normalise,
        }
    }
}

impl Preparation {
    /// The part that suits `source`, which may be stored differently from the data that it was
    /// fitted to: as bytes, or normalised already. `None` if it has nothing for such a source.
    /// With `as_read`, the source's scaling is the user's word and not a guess.
    pub(crate) fn suited_to(&self, source: &Source, as_read: bool) -> Option<Self> {
        let scaling = source.scaling(self.zca.is_some());
        // A clip of pixels in [0, 1] is at most 3σ = 1.5, so a larger one is of undivided values.
        let is_of_unit = self.clip.is_some_and(|clip| clip <= 1.5);
        let (divisor, clips) = match (scaling, source) {
            (Scaling::Bytes, _) if !as_read && self.clip.is_some() => {
                (if is_of_unit { scaling.divisor() } else { 1.0 }, true)
            }
            (Scaling::Unit, Source::Examples { examples, .. }) if !as_read && is_of_unit => {
                let is_raw = |value: &f32| (value - 0.5).abs() > 0.4001;
                (
                    1.0,
                    examples.blocks().any(|(_, block)| block.iter().any(is_raw)),
                )
            }
            _ => (scaling.divisor(), scaling == Scaling::Normalise),
        };
        (!clips || self.clip.is_some() || self.zca.is_some()).then(|| Self {
            divisor,
            clip: self.clip.filter(|_| clips),
            ..self.clone()
        })
    }

    /// Examples that have been through this ZCA are no pixels, and their mean is zero instead of
    /// the mean patch.
    fn has_decorrelated(&self, source: &Source) -> bool {
        let (
            Source::Examples {
                examples, scaling, ..
            },
            None,
            Some(zca),
        ) = (source, self.clip, &self.zca)
        else {
            return false;
        };
        *scaling == Scaling::Normalise && zca.mean.len() == examples.visible && {
            let mean = ndarray::Array1::from(Moments::of_any(examples).mean());
            let from_patch = &mean - &ndarray::aview1(&zca.mean);
            4.0 * mean.dot(&mean) < from_patch.dot(&from_patch)
        }
    }
}
