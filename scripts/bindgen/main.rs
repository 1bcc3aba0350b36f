//! `bindgen MODULE.wasm FOLDER NAME` writes a module's JavaScript glue and its types.
//!
//! wasm-bindgen's own command does the same, but takes minutes to compile with its test server.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder, name] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bindgen MODULE.wasm FOLDER NAME".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.out_name(name);
    bindgen
        .web(true)?
        .input_path(module)
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        // A reader that runs out of memory traps, and must then be replaced by a fresh instance.
        .reset_state_function(name == "files")
        .generate(folder)?;
    Ok(())
}
