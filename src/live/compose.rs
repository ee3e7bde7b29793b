//! `export --compose`: a Dockerfile for each task and one Compose file. Canaries stay in a folder beside the key.

use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::gateway::Rules;
use super::image::{BASE_IMAGE, CONDA_IMAGE, build_files};
use super::traffic::Opening;
use super::{BRIEF, bind_host, folder_for, log_name};
use crate::blind::TaskSet;
use crate::corpus::{Runtimes, Tree};
use crate::domain::{Language, Side, Task};
use crate::error::{OrAdvise, advise};
use crate::lab::{guest_programs, layout};
use crate::proof::Script;
use crate::stored;

/// An app has no network at all, which also keeps it from the other apps and from the machine. The gateway reaches it
/// through a Unix socket in a volume that only the two of them have.
const HEAD: &str = r#"# These apps are vulnerable on purpose. Start: docker compose up -d --build. Stop: docker compose down -v.
x-app: &app
  network_mode: none
  read_only: true
  init: true
  restart: on-failure
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 1g
  pids_limit: 256
  tmpfs: @SCRATCH@

x-socket: &socket
  driver_opts: { type: tmpfs, device: tmpfs, o: "nr_blocks=16" }

services:
  gateway:
    image: "${BASE_IMAGE:-@IMAGE@}"
    command: [python3, -B, -m, lab_guest.gateway]
    read_only: true
    init: true
    security_opt: ["no-new-privileges:true"]
    environment:
      PYTHONPATH: /opt/guest
      BIND_HOST: "${BIND_HOST:-127.0.0.1}"
      I_UNDERSTAND_THIS_IS_VULNERABLE: "${I_UNDERSTAND_THIS_IS_VULNERABLE:-0}"
      ALLOW_HOSTS: "${ALLOW_HOSTS:-localhost}"
"#;

pub struct Compose {
    folder: PathBuf,
    private: PathBuf,
    traffic: PathBuf,
}

impl Compose {
    /// Checks all that can be checked before the export writes anything.
    pub fn plan(folder: &Path, key_file: &Path) -> Result<Self> {
        bind_host()?;
        let private = key_file.with_extension("compose");
        if !stored::is_vacant(&private) {
            let cause = format!("{} holds the canaries of an earlier export", private.display());
            return Err(advise(cause, "give --key a new file name"));
        }
        Ok(Self { folder: folder.to_owned(), private, traffic: folder_for(key_file) })
    }

    /// Returns the Compose file.
    pub fn write(&self, task_set: &TaskSet, runtimes: &Runtimes) -> Result<PathBuf> {
        let file = self.folder.join("compose.yaml");
        let write = || -> Result<()> {
            std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.private)?;
            std::fs::create_dir_all(&self.traffic)?;
            guest_programs().write(&self.private.join("guest"))?;
            private_files(task_set)?.write(&self.private.join("lab"))?;
            for task in &task_set.key.tasks {
                build_files(task.language, runtimes).write(&self.folder.join(format!("{}/{}", task.half, task.id)))?;
            }
            Ok(std::fs::write(&file, self.text(task_set)?)?)
        };
        write().context("cannot write the Compose files").or_advise("name folders where you may write")?;
        Ok(file)
    }

    /// A line of a service's `volumes`, with a path from the Compose file so that the two can move together.
    fn bind(&self, source: &Path, target: &str, is_read_only: bool) -> Result<String> {
        let relative = pathdiff::diff_paths(source.canonicalize()?, self.folder.canonicalize()?).context("no path")?;
        let source = json!(format!("./{}", relative.display()).replace('$', "$$"));
        Ok(format!("      - {{ type: bind, source: {source}, target: {target}, read_only: {is_read_only} }}\n"))
    }

    fn text(&self, task_set: &TaskSet) -> Result<String> {
        let tasks = &task_set.key.tasks;
        let each = |line: fn(&Task) -> String| tasks.iter().map(line).collect::<String>();
        let scratch = layout::SCRATCH.map(|folder| format!("{folder}:exec,size={}m", layout::SCRATCH_MEBIBYTES));
        let guest = self.bind(&self.private.join("guest"), "/opt/guest", true)?;
        let mut text = HEAD.replace("@SCRATCH@", &json!(scratch).to_string()).replace("@IMAGE@", BASE_IMAGE);
        text += "    ports:\n";
        text += &each(|task| format!("      - \"${{BIND_HOST:-127.0.0.1}}:{0}:{0}\"\n", task.port));
        text += &format!("    volumes:\n{guest}{}", self.bind(&self.traffic, "/traffic", false)?);
        text += &self.bind(&self.private.join("lab/gateway.json"), "/run/lab/gateway.json", true)?;
        text += &each(|task| format!("      - {0}:/run/sockets/{0}:ro\n", task.id));
        for task @ Task { id, half, language, .. } in tasks {
            let conda = format!(", CONDA_IMAGE: \"${{CONDA_IMAGE:-{CONDA_IMAGE}}}\"");
            let conda = if *language == Language::Python { "" } else { &conda };
            text += &format!(
                "\n  {id}:\n    <<: *app\n    build:\n      context: ./{half}/{id}\n      \
                 args: {{ BASE_IMAGE: \"${{BASE_IMAGE:-{BASE_IMAGE}}}\"{conda} }}\n"
            );
            if !task_set.cases[&task.target().case].manifest.lab.sites.is_empty() {
                // To add the address of the stand-in sites. Both are given up before the app loads.
                text += "    cap_add: [NET_ADMIN, NET_BIND_SERVICE]\n";
            }
            text += &format!("    volumes:\n      - {id}:/run/socket\n{guest}");
            for (name, inside) in layout::SYSTEM_FILES.into_iter().chain([("job.json", "/run/lab/job.json")]) {
                text += &self.bind(&self.private.join(format!("lab/{id}/{name}")), inside, true)?;
            }
        }
        Ok(text + "\nvolumes:\n" + &each(|task| format!("  {}: *socket\n", task.id)))
    }
}

fn private_files(task_set: &TaskSet) -> Result<Tree> {
    let (mut files, mut tasks) = (Tree::default(), Vec::new());
    for task in &task_set.key.tasks {
        let (id, case) = (&task.id, &task_set.cases[&task.target().case]);
        for (name, bytes) in layout::system_files(&case.manifest.lab, &task.canary)?.0 {
            files.put(&format!("{id}/{name}"), bytes);
        }
        files.put(&format!("{id}/job.json"), layout::served_job(&case.manifest.lab, &task.canary)?.to_string());
        tasks.push(json!({
            "id": id, "canary": task.canary, "log": log_name(task), "outside": Script::of(case)?.outside,
            "opening": Opening::new(task, case, &Rules::default()), "auth": case.app(Side::Flawed).files.text("auth.json")?,
        }));
    }
    let plan =
        json!({ "format": stored::FORMAT, "tasks": tasks, "brief": BRIEF, "sighting_header": layout::SIGHTING_HEADER });
    files.put("gateway.json", plan.to_string());
    Ok(files)
}
