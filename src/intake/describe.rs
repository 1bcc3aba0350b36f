//! The one line that says what data was taken for.

use super::decision::{Decision, Whitened, label_of};
use crate::data::{Picture, Source};
use crate::text::count_of;

pub(super) fn describe(source: &Source, decisions: &[Decision]) -> String {
    let decided = |name| (decisions.iter().find(|one| one.name == name)).map(|one| &*one.value);
    let (what, how) = match source {
        Source::Images { images, .. } => describe_images(images),
        Source::Examples {
            examples,
            scaling,
            tile,
            ..
        } => {
            let noun = if tile.channels == 3 {
                "colour example"
            } else {
                "example"
            };
            let (count, size) = (
                count_of(examples.count, noun),
                count_of(examples.visible, "value"),
            );
            let is_picture = tile.values() == examples.visible;
            let sides = is_picture.then(|| format!(" ({}×{})", tile.width, tile.height));
            let (order, scaling) = (label_of("order", &tile.order), label_of("scaling", scaling));
            (
                format!("{count} of {size}{}", sides.unwrap_or_default()),
                format!("pixels {order}, {scaling}"),
            )
        }
    };
    let from = decided("variable").map_or(String::new(), |name| format!(" from {name}"));
    let axis = decided("axis").filter(|_| decided("content") != Some("colour"));
    // Only a matrix has labels to decide about.
    let place = match (axis, decided("labels")) {
        (None, _) => String::new(),
        (Some(axis), None) => format!(", along the {axis} axis"),
        (Some("first"), _) => ", one in each row".into(),
        _ => ", one in each column".into(),
    };
    let labels = match decided("labels") {
        None | Some("none") => "",
        _ => ", without their index or label",
    };
    format!("{what}{from}{place}{labels}, {how}.")
}

fn describe_images(images: &[Picture]) -> (String, String) {
    let size = |image: &Picture| format!("{}×{}", image.width, image.height);
    let sizes = match images.iter().all(|image| size(image) == size(&images[0])) {
        true => size(&images[0]),
        false => "several sizes".into(),
    };
    let is_colour = images.iter().all(|image| image.channels == 3);
    let count = count_of(
        images.len(),
        if is_colour { "colour image" } else { "image" },
    );
    let [yes, no] = [Whitened::Yes, Whitened::No].map(|value| label_of("whitened", &value));
    let whitening = match images.iter().filter(|image| image.whitened).count() {
        0 => no,
        all if all == images.len() => yes,
        some => format!("{some} of them {yes}"),
    };
    (format!("{count} of {sizes}"), whitening)
}
