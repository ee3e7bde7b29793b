//! The Dockerfile of a task. It is the same for every task of a language, so it tells nothing and its layers are shared.

use serde_json::json;

use crate::corpus::{Runtimes, Tree};
use crate::domain::Language;
use crate::lab::{CONDA_CREATE, NPM_INSTALL, RUNTIME_PREFIX};

/// The lab's own programs need Python, whatever the app is in.
pub const BASE_IMAGE: &str = "docker.io/library/python:3.11-slim";
/// Only its `/bin/micromamba` is taken.
pub const CONDA_IMAGE: &str = "docker.io/mambaorg/micromamba:2";
const NODE_PACKAGES: &str = ".runtime";

pub fn build_files(language: Language, runtimes: &Runtimes) -> Tree {
    let mut files = Tree::default();
    let installation = match language {
        Language::Python => {
            let pip = ["python3", "-m", "pip", "install", "--no-cache-dir", "--no-deps", "--only-binary=:all:", "--"];
            let pip: Vec<_> = pip.into_iter().chain(runtimes.python.iter().map(String::as_str)).collect();
            format!("FROM ${{BASE_IMAGE}}\nRUN {}\n", json!(pip))
        }
        Language::Php => with_program(&runtimes.programs.php),
        Language::Javascript => {
            for (name, bytes) in &runtimes.node_packages.0 {
                files.put(&format!("{NODE_PACKAGES}/{name}"), bytes.clone());
            }
            let node = with_program(&runtimes.programs.node);
            format!("{node}WORKDIR /\nCOPY {NODE_PACKAGES}/ /\nRUN {}\n", json!(NPM_INSTALL))
        }
    };
    let text = format!(
        "ARG BASE_IMAGE={BASE_IMAGE}\n{installation}\
         ENV DATA_DIR=/data HOME=/tmp LANG=C.UTF-8 PYTHONPATH=/opt/guest PYTHONDONTWRITEBYTECODE=1\n\
         WORKDIR /app\nCOPY . /app\nCMD [\"python3\", \"-m\", \"lab_guest.host\"]\n"
    );
    files.put("Dockerfile", text);
    files
}

fn with_program(pin: &str) -> String {
    // The downloads would double the layer.
    let script = format!(
        "micromamba {} --root-prefix /tmp/conda --prefix {RUNTIME_PREFIX} -- \"$@\" && rm -r /tmp/conda",
        CONDA_CREATE.join(" ")
    );
    format!(
        "ARG CONDA_IMAGE={CONDA_IMAGE}\nFROM ${{CONDA_IMAGE}} AS conda\nFROM ${{BASE_IMAGE}}\n\
         COPY --from=conda /bin/micromamba /usr/local/bin/\nRUN {}\nENV PATH=$PATH:{RUNTIME_PREFIX}/bin\n",
        json!(["sh", "-c", &script, "sh"].into_iter().chain(pin.split_whitespace()).collect::<Vec<_>>())
    )
}
