//! A saved model meets data again: its own, or other data. The page, the command and both libraries
//! all go on from a model in this way.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::SavedRun;
use crate::data::{Dataset, Examples, Fingerprint, PrepareOptions, Source, prepare_with};
use crate::error::{Result, ensure};
use crate::settings::NamedSettings;
use crate::trainer::is_same_error;
use crate::{Model, Scaling, Settings, Whitening};

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct ResumeOptions {
    /// Settings to change. The model keeps its own `hidden`, `sparsity` and `decoder`.
    #[tsify(type = "Partial<Settings>")]
    pub changes: NamedSettings,
    /// Whether to draw the filters as the source draws its examples, and not as the model's were
    /// drawn. By default that is so on other data than its own.
    #[tsify(type = "boolean")]
    pub use_source_tile: Option<bool>,
    /// Scales the examples as the source says, even if they are the model's training matrix.
    pub use_source_scaling: bool,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Resumed {
    /// The run's model, with its inputs in the order of `data`.
    pub model: Model,
    /// Whether its pixels ran the other way, by columns or by rows, and had to be reordered.
    pub is_reordered: bool,
    pub data: Dataset,
    pub settings: Settings,
    /// Whether these are the examples that the model was last trained on. A bare θ cannot tell.
    pub is_own_data: Option<bool>,
}

impl SavedRun {
    /// Prepares `source` as the model's own data was, as far as the source and the changes allow.
    pub fn resume(&self, source: &Source, options: ResumeOptions) -> Result<Resumed> {
        let mut resumed = self.meet(source, &options)?;
        if resumed.is_own_data == Some(true) || source.visible().is_none() {
            return Ok(resumed);
        }

        // How many of its own examples a model used, and which, says nothing of other files.
        let mut run = self.clone();
        run.preparation.leading = false;
        let own_files = self.provenance.as_ref().map(|read| &read.files);
        if source
            .provenance()
            .is_some_and(|read| Some(&read.files) != own_files)
        {
            run.settings = run.settings.for_source(source);
        }
        let reordered = run.reordered_for(source, &resumed.settings, &resumed.data)?;
        let is_reordered = reordered.is_some();
        run = reordered.unwrap_or(run);
        if is_reordered || resumed.data.picked.is_some() && run != *self {
            drop(resumed);
            resumed = run.meet(source, &options)?;
        }
        Ok(Resumed {
            is_reordered,
            ..resumed
        })
    }

    fn meet(&self, source: &Source, options: &ResumeOptions) -> Result<Resumed> {
        let before = self.settings_for(source.visible());
        let mut named = before.named();
        for (name, to) in options.changes.iter().filter(|(_, to)| !to.is_null()) {
            let was = named.insert(name.clone(), to.clone());
            ensure!(was.is_some(), "There is no setting named {name:?}.");
        }
        let asked = Settings::from_named(named)?;
        let shape = self.model.shape().with_k(self.model.k.and(Some(asked.k)));
        let settings = asked.with_shape(shape);
        let (takes, has) = (self.model.visible, size_of(source.visible(), &settings));
        ensure!(
            takes == has,
            "The model takes examples of {takes} values, but this data has {has}."
        );

        let steps = |of: Settings| (of.whitening, of.patch, of.channels, of.resolution);
        let lacks_zca = settings.whitening == Whitening::Zca && self.preparation.zca.is_none();
        let reuses = steps(settings) == steps(before) && !lacks_zca;
        let rescales = options.use_source_scaling && source.scaling(false) != Scaling::Unit;
        let verbatim = reuses && !rescales && self.is_training_matrix(source)?;
        // Its own files, read as they were for it, get the scaling that they had.
        let is_as_before =
            self.provenance.is_some() && source.provenance() == self.provenance.as_ref();
        let as_read = options.use_source_scaling && !is_as_before;
        let preparation = match verbatim || (reuses && !as_read && self.keeps_scale_on(source)) {
            true => Some(self.preparation.clone()),
            false => self
                .preparation
                .suited_to(source, as_read)
                .filter(|_| reuses),
        };
        let how = PrepareOptions {
            preparation,
            verbatim: Some(verbatim),
            ..PrepareOptions::default()
        };
        let mut data = prepare_with(source, &settings, how)?;

        // A model knows better than a file's format which way up its own examples are.
        let is_own_data = self.was_trained_on(&data.examples)?;
        let uses_source_tile = options.use_source_tile.unwrap_or(is_own_data != Some(true));
        let knows_tile = !self.history.is_empty() && !uses_source_tile;
        if knows_tile || source.visible().is_none() {
            data.tile = self.tile;
        }
        if verbatim && self.provenance.is_some() {
            data.provenance.clone_from(&self.provenance);
        }
        Ok(Resumed {
            model: Model::unchecked(shape, self.model.theta.clone()),
            is_reordered: false,
            is_own_data,
            data,
            settings,
        })
    }

    /// Whether ready-made examples of `visible` values fit, or with `None`, patches of images.
    pub fn fits(&self, visible: Option<usize>) -> bool {
        size_of(visible, &self.settings_for(visible)) == self.model.visible
    }

    /// Images are cut to the model's size, even if it was trained on ready-made examples.
    fn settings_for(&self, visible: Option<usize>) -> Settings {
        match visible {
            None if self.tile.values() == self.model.visible => self.tile.cut_by(self.settings),
            _ => self.settings,
        }
    }

    /// Counts pass for bytes while none is above 255. That must not change a dictionary's scale.
    fn keeps_scale_on(&self, source: &Source) -> bool {
        let own = (self.provenance.as_ref()).and_then(|read| read.choices.get("scaling"));
        !self.model.sparsity.is_kl()
            && own.is_some_and(|scaling| scaling != "unit")
            && matches!(source, Source::Examples { scaling, .. } if *scaling != Scaling::Unit)
    }

    fn is_training_matrix(&self, source: &Source) -> Result<bool> {
        let Source::Examples { examples, .. } = source else {
            return Ok(false);
        };
        examples.check_size()?;
        if examples.count <= self.settings.examples {
            return Ok(self.was_trained_on(examples)? == Some(true));
        }
        let how = PrepareOptions {
            preparation: Some(self.preparation.clone()),
            verbatim: Some(true),
            ..PrepareOptions::default()
        };
        let sample = prepare_with(source, &self.settings, how)?.examples;
        Ok(self.was_trained_on(&sample)? == Some(true))
    }

    fn was_trained_on(&self, examples: &Examples) -> Result<Option<bool>> {
        Ok(match (self.fingerprint, self.history.last()) {
            (Some(own), _) => Some(own.matches(Fingerprint::of(examples))),
            // All that format 1 kept of its examples is their error.
            (None, Some(last)) => {
                let error = self.model.error_term(examples)?;
                Some(is_same_error(error, last.cost.reconstruction))
            }
            (None, None) => None,
        })
    }
}

fn size_of(visible: Option<usize>, settings: &Settings) -> usize {
    visible.unwrap_or(settings.patch * settings.patch * settings.channels)
}
