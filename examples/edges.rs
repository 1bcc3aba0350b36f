//! Learns edge detectors from a photograph, and writes `edges.npz` and `edges.png`.
//!
//! ```sh
//! cargo run --release --example edges -- data/scenes/otters.jpg
//! ```

use sparse_autoencoder::formats::picture::write_png;
use sparse_autoencoder::{Settings, Source, Training, prepare};

const ZOOM: usize = 12;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = Settings::default();
    let data = prepare(&Source::open(std::env::args().skip(1))?, &settings)?;

    let mut training = Training::new(&data, &settings)?;
    for point in &mut training {
        let point = point?;
        if point.iteration % 20 == 0 {
            println!(
                "iteration {}: cost {:.4}",
                point.iteration, point.cost.total
            );
        }
    }
    let run = training.into_run();
    run.save("edges.npz")?;

    // A square of tiles with a white line between them. Each filter runs column by column.
    let filters = run.model.filters(&run.preparation)?;
    let (side, across) = (settings.patch, settings.hidden.isqrt());
    let size = (across * (side + 1) - 1) * ZOOM;
    let pixel = |at: usize| {
        let [x, y] = [at % size / ZOOM, at / size / ZOOM];
        let filter = filters.row(y / (side + 1) * across + x / (side + 1));
        let largest = filter.fold(0.0, |most, weight| weight.abs().max(most));
        let shade = match [x, y].map(|place| place % (side + 1)) {
            [x, y] if x < side && y < side => {
                (127.5 + 127.5 * filter[x * side + y] / largest) as u8
            }
            _ => 255,
        };
        [shade, shade, shade, 255]
    };
    let rgba: Vec<u8> = (0..size * size).flat_map(pixel).collect();
    std::fs::write("edges.png", write_png(&rgba, size as u32, size as u32)?)?;
    Ok(())
}
