fn main() {
    // The embedding macro notices edited files but not added ones.
    println!("cargo::rerun-if-changed=corpus");
    println!("cargo::rerun-if-changed=corrections");
    println!("cargo::rerun-if-changed=recipes");
    println!("cargo::rerun-if-changed=scaffold");
    println!("cargo::rerun-if-changed=src");
}
