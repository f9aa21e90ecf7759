//! A title to an image: `cargo run --release --example title`

use emberfield::{Error, Renderer, Scene};

fn main() -> Result<(), Error> {
    let title = Scene::title("EMBER").set("preset", "embers").set("size", "1280x720");
    Renderer::new(&title)?.frame(1.5)?.save("title.png")
}
