//! The model file: a run as named arrays and texts. docs/data-and-formats.md describes it.

use std::path::Path;

use ndarray::{ArrayD, ShapeBuilder};
use serde::Deserialize;
use serde_json::{Value, json};
use tsify::Tsify;

use super::{FORMAT_VERSION, SavedRun, check_version};
use crate::data::zca::Zca;
use crate::data::{Fingerprint, Order, Preparation, Provenance, Tile};
use crate::error::{Result, ensure, error};
use crate::formats::{self, Arrays, Contents, Precision, StoredArray, Text, Variable, mat, npz};
use crate::model::{Block, Cost, Model, Penalties};
use crate::settings::{self, NamedSettings, SettingRange};
use crate::{Event, HistoryPoint, Settings};

const FORMAT_NAME: &str = "sparse-autoencoder";
pub const HISTORY_COLUMNS: &str =
    "iteration,evaluations,total,reconstruction,decay,sparsity,lambda,beta,rho,event";
/// The matrix holds an event as its index here.
const EVENTS: [Event; 3] = [Event::Start, Event::Step, Event::Change];
/// Opens the name of each text that holds a decision.
const CHOICE: &str = "read_";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ModelFormat {
    Npz,
    Mat,
}

impl ModelFormat {
    pub fn write(self, variables: &[Variable], texts: &[Text]) -> Vec<u8> {
        match self {
            Self::Npz => npz::write(variables, texts),
            Self::Mat => mat::write(variables, texts),
        }
    }
}

impl SavedRun {
    /// Writes a `.mat` file if the path ends so, and otherwise an `.npz`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let format = match path
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("mat"))
        {
            true => ModelFormat::Mat,
            false => ModelFormat::Npz,
        };
        std::fs::write(path, self.to_bytes(format)?)
            .map_err(|cause| error!("Cannot write {}: {cause}.", path.display()))
    }

    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        Self::from_bytes(&formats::load(path.as_ref())?).map_err(|cause| cause.about(&name))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match formats::read(bytes)? {
            Contents::Arrays(file) if Self::is_in(&file) => Self::read(&file),
            _ => Err(error!("this is not a saved model")),
        }
    }

    pub fn to_bytes(&self, format: ModelFormat) -> Result<Vec<u8>> {
        let Self {
            model,
            tile,
            preparation,
            ..
        } = self;
        let (shape, visible) = (model.shape(), model.visible);
        model.parameters()?;
        tile.check(visible)?;
        let settings = self.settings.with_shape(shape);
        settings.check()?;

        let mut file = Writer::default();
        file.text("format_name", FORMAT_NAME);
        file.integers("format_version", &[], &[FORMAT_VERSION as usize])?;
        // θ is the exercise's form. A dictionary has no use for it, and may be too large to hold twice.
        let is_kl = shape.sparsity.is_kl();
        if is_kl {
            file.reals("theta", &[model.theta.len()], &model.theta)?;
        }
        for block in Block::ALL {
            let ((rows, columns), values) = (block.size(shape), &model.theta[block.range(shape)]);
            let sides = &[rows, columns][..if block.is_bias() { 1 } else { 2 }];
            let fits_single = !is_kl && values.iter().all(|&x| f64::from(x as f32) == x);
            let precision = if fits_single {
                Precision::Single
            } else {
                Precision::Double
            };
            file.array(block.name(), sides, values.to_vec(), precision)?;
        }
        file.integers("visible", &[], &[visible])?;
        let named = settings.named();
        for settings::Setting { name, range, .. } in settings::table() {
            let number = named[name].as_f64().unwrap_or_default();
            match (&named[name], range) {
                (Value::String(word), _) => file.text(name, word),
                (_, SettingRange::Number { integer: false, .. }) => {
                    file.reals(name, &[], &[number])?
                }
                _ => file.integers(name, &[], &[number as usize])?,
            }
        }
        file.integers(
            "tile_shape",
            &[3],
            &[tile.height, tile.width, tile.channels],
        )?;
        file.text("tile_order", json!(tile.order).as_str().unwrap_or_default());
        file.integers("prep_spectrum", &[], &[preparation.spectrum.into()])?;
        if preparation.leading {
            file.integers("prep_leading", &[], &[1])?;
        }
        file.reals("prep_divisor", &[], &[preparation.divisor])?;
        if let Some(clip) = preparation.clip {
            file.reals("prep_clip", &[], &[clip])?;
        }
        if let Some(Zca { mean, matrix }) = &preparation.zca {
            file.reals("meanPatch", &[visible], mean)?;
            file.reals("ZCAWhite", &[visible, visible], matrix)?;
        }
        let rows: Vec<_> = self.history.iter().map(history_row).collect();
        let by_columns = (0..10).flat_map(|column| rows.iter().map(move |row| row[column]));
        file.reals("history", &[rows.len(), 10], &Vec::from_iter(by_columns))?;
        file.text("history_columns", HISTORY_COLUMNS);
        let sliders = self.history.iter().map(|point| point.penalties);
        let k: Option<Vec<_>> = sliders.clone().map(|sliders| sliders.k).collect();
        if let Some(k) = k.filter(|k| !k.is_empty()) {
            file.integers("history_k", &[rows.len()], &k)?;
        }
        let l1: Option<Vec<_>> = sliders.map(|sliders| sliders.l1).collect();
        if let Some(l1) = l1.filter(|l1| !l1.is_empty()) {
            file.reals("history_l1", &[rows.len()], &l1)?;
        }
        let estimates: Vec<_> = self
            .history
            .iter()
            .map(|point| usize::from(point.estimate))
            .collect();
        if estimates.contains(&1) {
            file.integers("history_estimate", &[rows.len()], &estimates)?;
        }
        if let Some(Fingerprint(numbers)) = self.fingerprint {
            file.reals("data_fingerprint", &[numbers.len()], &numbers)?;
        }
        if let Some(Provenance { files, choices }) = &self.provenance {
            let checksums: Vec<_> = files.iter().map(|&sum| sum as usize).collect();
            file.integers("data_files", &[files.len()], &checksums)?;
            for (name, value) in choices {
                file.text(&format!("{CHOICE}{name}"), value);
            }
        }
        Ok(format.write(&file.variables, &file.texts))
    }

    pub(crate) fn is_in(file: &Arrays) -> bool {
        file.text("format_name") == Some(FORMAT_NAME)
    }

    pub(crate) fn read(file: &Arrays) -> Result<Self> {
        let version = whole(file.number("format_version")?).unwrap_or(0);
        check_version(version)?;
        read_run(file, version).map_err(|cause| error!("this saved model is not valid: {cause}"))
    }
}

#[derive(Default)]
struct Writer {
    variables: Vec<Variable>,
    texts: Vec<Text>,
}

impl Writer {
    fn text(&mut self, name: &str, value: &str) {
        let (name, value) = (name.into(), value.into());
        self.texts.push(Text { name, value });
    }

    fn reals(&mut self, name: &str, sides: &[usize], by_columns: &[f64]) -> Result<()> {
        self.array(name, sides, by_columns.to_vec(), Precision::Double)
    }

    fn integers(&mut self, name: &str, sides: &[usize], values: &[usize]) -> Result<()> {
        let values = values.iter().map(|&value| value as f64).collect();
        self.array(name, sides, values, Precision::Integer)
    }

    fn array(
        &mut self,
        name: &str,
        sides: &[usize],
        values: Vec<f64>,
        precision: Precision,
    ) -> Result<()> {
        let values = ArrayD::from_shape_vec(sides.f(), values)
            .map_err(|_| error!("{name} does not fit the model's sizes"))?;
        self.variables.push(Variable {
            name: name.into(),
            values,
            precision,
        });
        Ok(())
    }
}

fn read_run(file: &Arrays, version: u32) -> Result<SavedRun> {
    let visible = whole(file.number("visible")?).filter(|&visible| visible > 0);
    let visible = visible.ok_or_else(|| error!("visible is not a positive whole number"))? as usize;
    let optional = |name: &str| file.named(name).map(|_| file.all_numbers(name)).transpose();
    let fingerprint = optional("data_fingerprint")?.and_then(|numbers| numbers.try_into().ok());
    let choices = file.texts.iter().filter_map(|Text { name, value }| {
        Some((name.strip_prefix(CHOICE)?.to_owned(), value.clone()))
    });
    let mut run = SavedRun {
        // The model's other sizes are among the settings, which may need migration first.
        model: Model::unchecked(Settings::default().shape(visible), Vec::new()),
        settings: read_settings(file)?,
        tile: read_tile(file, visible)?,
        preparation: read_preparation(file, visible)?,
        history: read_history(file)?,
        fingerprint: fingerprint.map(Fingerprint),
        provenance: optional("data_files")?.map(|checksums| Provenance {
            files: checksums.into_iter().filter_map(whole).collect(),
            choices: choices.collect(),
        }),
    }
    .migrate(version)?;
    run.model = read_model(file, visible, &run.settings)?;
    Ok(run)
}

fn whole(value: f64) -> Option<u32> {
    (f64::from(value as u32) == value).then_some(value as u32)
}

fn read_settings(file: &Arrays) -> Result<NamedSettings> {
    let mut named = NamedSettings::new();
    for settings::Setting { name, .. } in settings::table() {
        if let Some(word) = file.text(name) {
            named.insert(name.into(), word.into());
        } else if file.named(name).is_some() {
            let number = file.number(name)?;
            named.insert(
                name.into(),
                whole(number).map_or(number.into(), Value::from),
            );
        }
    }
    Ok(named)
}

fn read_model(file: &Arrays, visible: usize, settings: &Settings) -> Result<Model> {
    let shape = settings.shape(visible).check()?;
    if !shape.sparsity.is_kl() {
        for block in [Block::W1, Block::W2] {
            let (name, (rows, columns)) = (block.name(), block.size(shape));
            let is_turned = |array: &StoredArray| array.shape() == [columns, rows];
            ensure!(
                rows == columns || !file.named(name).is_some_and(is_turned),
                "{name} must be {rows}×{columns}, not {columns}×{rows}"
            );
        }
        let blocks = Block::ALL.map(|block| file.numbers(block.name(), block.range(shape).len()));
        return Model::new(
            shape,
            blocks.into_iter().collect::<Result<Vec<_>>>()?.concat(),
        );
    }
    let theta = file.numbers("theta", shape.parameter_count())?;
    // Someone who edits W1 and saves would otherwise get the old weights back, unawares.
    for block in Block::ALL {
        let (name, part) = (block.name(), &theta[block.range(shape)]);
        ensure!(
            file.named(name).is_none() || file.numbers(name, part.len())? == part,
            "{name} differs from its part of theta, so change both or remove {name}"
        );
    }
    Model::new(shape, theta)
}

fn read_tile(file: &Arrays, visible: usize) -> Result<Tile> {
    let sides = file.numbers("tile_shape", 3)?;
    let side = |axis: usize| whole(sides[axis]).unwrap_or(0) as usize;
    let order = Order::deserialize(json!(file.text("tile_order")))
        .map_err(|_| error!("tile_order must be columns or rows"))?;
    Tile::new(side(1), side(0), side(2), order).check(visible)
}

fn read_preparation(file: &Arrays, visible: usize) -> Result<Preparation> {
    let positive = |name| {
        let value = file.number(name)?;
        ensure!(value > 0.0, "{name} must be positive");
        Ok(value)
    };
    let zca = match file.named("ZCAWhite").or(file.named("meanPatch")) {
        Some(_) => Some(Zca {
            mean: file.numbers("meanPatch", visible)?,
            matrix: file.numbers("ZCAWhite", visible.saturating_mul(visible))?,
        }),
        None => None,
    };
    Ok(Preparation {
        spectrum: file.number("prep_spectrum")? != 0.0,
        leading: file.named("prep_leading").is_some(),
        divisor: positive("prep_divisor")?,
        clip: (file.named("prep_clip").map(|_| positive("prep_clip"))).transpose()?,
        zca,
    })
}

fn history_row(point: &HistoryPoint) -> [f64; 10] {
    let Cost {
        total,
        reconstruction,
        decay,
        sparsity,
    } = point.cost;
    let Penalties {
        lambda, beta, rho, ..
    } = point.penalties;
    let event = EVENTS
        .iter()
        .position(|&event| event == point.event)
        .unwrap_or_default() as f64;
    [
        point.iteration.into(),
        point.evaluations,
        total,
        reconstruction,
        decay,
        sparsity,
        lambda,
        beta,
        rho,
        event,
    ]
}

fn history_point(row: [f64; 10], [estimate, k, l1]: [Option<f64>; 3]) -> Option<HistoryPoint> {
    let [
        iteration,
        evaluations,
        total,
        reconstruction,
        decay,
        sparsity,
        lambda,
        beta,
        rho,
        event,
    ] = row;
    Some(HistoryPoint {
        iteration: whole(iteration)?,
        evaluations: (0.0..=u32::MAX.into())
            .contains(&evaluations)
            .then_some(evaluations)?,
        estimate: estimate.is_some_and(|flag| flag != 0.0),
        event: *EVENTS.get(whole(event)? as usize)?,
        cost: Cost {
            total,
            reconstruction,
            decay,
            sparsity,
        },
        penalties: Penalties {
            k: k.and_then(whole).map(|k| k as usize),
            l1,
            ..Penalties::kl(lambda, beta, rho)
        },
    })
}

fn read_history(file: &Arrays) -> Result<Vec<HistoryPoint>> {
    // MAT v7.3 keeps no numbers for an empty array, so a run with no points has none there.
    let Some(history) = file.named("history").filter(|history| history.size() > 0) else {
        return Ok(Vec::new());
    };
    let rows = history.shape().first().copied().unwrap_or(0);
    let matrix = file.numbers("history", rows * 10)?;
    let column = |name| {
        file.named(name)
            .map(|_| file.numbers(name, rows))
            .transpose()
    };
    let further = [
        column("history_estimate")?,
        column("history_k")?,
        column("history_l1")?,
    ];
    let point = |row| {
        history_point(
            std::array::from_fn(|column| matrix[column * rows + row]),
            further.each_ref().map(|column| Some(column.as_ref()?[row])),
        )
        .ok_or_else(|| error!("row {} of history is not a point of a cost curve", row + 1))
    };
    (0..rows).map(point).collect()
}
