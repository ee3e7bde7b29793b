//! `export --compose`: a Dockerfile for each task and one Compose file. Canaries stay in a folder beside the key.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::images;
use super::images::{BASE_IMAGE, CONDA_IMAGE, RUST_IMAGE};
use super::service::{BROWSER_SERVICE, PLAN_FILE, SOCKETS_FOLDER, ServicePlan, TRAFFIC_FOLDER};
use crate::corpus::Corpus;
use crate::domain::Task;
use crate::error::{OrAdvise, advise};
use crate::gateway::admission;
use crate::gateway::settings::{GatewaySettings, TaskProfile, TrafficLimits};
use crate::gateway::traffic::folder_for;
use crate::languages::Runtime;
use crate::sandbox::{AppHost, guest_programs, layout};
use crate::tasks::{COMPOSE_FILE, ExportDraft, TaskApp, TaskSet, WRITE_ADVICE, private_folder_for, resolved};
use crate::tree::Tree;
use crate::{languages, stored};

const HEAD: &str =
    "# These apps are vulnerable on purpose. Start: docker compose up -d --build. Stop: docker compose down -v.\n";
const SEEDED: &str = "seeded.tar";
const BIND_HOST: &str = "${BIND_HOST:-127.0.0.1}";

pub struct ComposeExport {
    folder: PathBuf,
    private: PathBuf,
    traffic: PathBuf,
    limits: TrafficLimits,
    from_source: bool,
}

/// A build argument that Compose's variable of the same name replaces.
fn image(name: &str, default: &str) -> String {
    format!("${{{name}:-{default}}}")
}

/// An app or the browser has no network at all, which also keeps it from the other containers and from the machine. The
/// gateway reaches it through a Unix socket in a volume that only the two of them have.
fn isolated_service(name: &str, build: Value, mounts: Vec<Value>) -> Value {
    let volumes = [vec![json!(format!("{name}:/run/socket"))], mounts].concat();
    json!({
        "build": build, "network_mode": "none", "read_only": true, "init": true, "restart": "on-failure",
        "cap_drop": ["ALL"], "security_opt": ["no-new-privileges:true"], "mem_limit": "1g", "pids_limit": 256,
        "tmpfs": layout::SCRATCH.map(|folder| format!("{folder}:exec,size={}m", layout::SCRATCH_MEBIBYTES)),
        "volumes": volumes,
    })
}

impl ComposeExport {
    /// Checks all that can be checked before the tasks are written.
    pub fn plan(folder: &Path, key_file: &Path, limits: TrafficLimits, from_source: bool) -> Result<Self> {
        admission::bind_host()?;
        let private = private_folder_for(key_file);
        if !stored::is_missing_or_empty(&private) {
            let cause = format!("{} holds the canaries of an earlier export", private.display());
            return Err(advise(cause, "give --key a new file name"));
        }
        let from_source = from_source || !cfg!(target_os = "linux");
        Ok(Self { folder: folder.to_owned(), private, traffic: folder_for(key_file), limits, from_source })
    }

    /// Returns the Compose file, as it will be named once the draft is published.
    pub fn write(&self, task_set: &TaskSet, corpus: &Corpus, draft: &ExportDraft) -> Result<PathBuf> {
        let write = || -> Result<()> {
            let (folder, private) = (draft.tasks_folder(), draft.make_private_folder()?);
            let apps = task_set.key.tasks.iter().map(|task| Ok((task, TaskApp::of(task, &task_set.cases)?)));
            let apps = apps.collect::<Result<Vec<_>>>()?;
            for (name, files) in self.private_files(task_set, &apps, corpus)? {
                files.write(&private.join(name))?;
            }
            if !self.from_source {
                std::fs::copy(std::env::current_exe()?, private.join("gateway/proofmark"))?;
            }
            for (task, app) in &apps {
                let context = images::app_context(languages::support(task.language), &runtime_of(app, corpus)?)?;
                context.write(&folder.join(format!("{}/{}", task.half, task.id)))?;
            }
            let text = HEAD.to_owned() + &serde_norway::to_string(&self.model(task_set, &apps, corpus)?)?;
            std::fs::write(folder.join(COMPOSE_FILE), text)?;
            Ok(std::fs::create_dir_all(&self.traffic)?)
        };
        write().context("cannot write the Compose files").or_advise(WRITE_ADVICE)?;
        Ok(self.folder.join(COMPOSE_FILE))
    }

    /// Folder by folder, so that the private one keeps its mode.
    fn private_files(
        &self,
        task_set: &TaskSet,
        apps: &[(&Task, TaskApp)],
        corpus: &Corpus,
    ) -> Result<[(&str, Tree); 4]> {
        let (mut secrets, mut tasks) = (Tree::default(), Vec::new());
        let in_codebases: Vec<_> =
            task_set.cases.values().filter(|case| case.change.is_some()).map(|case| &case.name).collect();
        let host = (!in_codebases.is_empty()).then(|| AppHost::prepare(corpus, in_codebases)).transpose()?;
        for (task, TaskApp { setup, codebase, .. }) in apps {
            let id = &task.id;
            if let Some((host, codebase)) = host.as_ref().zip(codebase.as_ref()) {
                secrets.put(&format!("{id}/{SEEDED}"), std::fs::read(host.seeded_data(codebase)?)?);
            }
            secrets.put_all(&id.0, layout::system_files(setup, &task.canary)?);
            secrets.put(&format!("{id}/job.json"), layout::job(setup, task.language, &task.canary, false)?.to_string());
            tasks.push(TaskProfile::of(task, &task_set.cases)?);
        }
        let settings = GatewaySettings::of(&task_set.key, self.limits.clone());
        secrets.put("gateway.json", stored::to_json(&ServicePlan { format: stored::FORMAT, settings, tasks })?);
        Ok([
            ("tasks", secrets),
            ("guest", guest_programs()),
            ("browser", images::browser_context()?),
            ("gateway", images::gateway_context(self.from_source)?),
        ])
    }

    /// From the Compose file, so that the two can move together.
    fn relative(&self, path: &Path) -> Result<String> {
        let relative = pathdiff::diff_paths(resolved(path)?, resolved(&self.folder)?).context("no path")?;
        Ok(format!("./{}", relative.display()).replace('$', "$$"))
    }

    fn mount(&self, private_file: &str, target: &str) -> Result<Value> {
        let source = self.relative(&self.private.join(private_file))?;
        Ok(json!({ "type": "bind", "source": source, "target": target, "read_only": true }))
    }

    fn model(&self, task_set: &TaskSet, apps: &[(&Task, TaskApp)], corpus: &Corpus) -> Result<Value> {
        let mut services =
            json!({ "gateway": self.gateway_service(task_set)?, BROWSER_SERVICE: self.browser_service()? });
        for (task, app) in apps {
            services[&task.id.0] = self.app_service(task, app, corpus)?;
        }
        let socket = json!({ "driver_opts": { "type": "tmpfs", "device": "tmpfs", "o": "nr_blocks=16" } });
        let volumes: Value = isolated_names(task_set).map(|name| (name, socket.clone())).collect();
        Ok(json!({ "services": services, "volumes": volumes }))
    }

    fn gateway_service(&self, task_set: &TaskSet) -> Result<Value> {
        let mut arguments = json!({ "BASE_IMAGE": image("BASE_IMAGE", BASE_IMAGE) });
        if self.from_source {
            arguments["RUST_IMAGE"] = image("RUST_IMAGE", RUST_IMAGE).into();
        }
        let traffic = json!({ "type": "bind", "source": self.relative(&self.traffic)?, "target": TRAFFIC_FOLDER });
        let mut volumes = vec![traffic, self.mount("tasks/gateway.json", PLAN_FILE)?];
        volumes.extend(isolated_names(task_set).map(|name| json!(format!("{name}:{SOCKETS_FOLDER}/{name}:ro"))));
        let ports: Vec<_> = task_set.key.tasks.iter().map(|task| format!("{BIND_HOST}:{0}:{0}", task.port)).collect();
        Ok(json!({
            "build": { "context": self.relative(&self.private.join("gateway"))?, "args": arguments },
            "read_only": true, "init": true, "security_opt": ["no-new-privileges:true"],
            "environment": {
                "BIND_HOST": BIND_HOST,
                "I_UNDERSTAND_THIS_IS_VULNERABLE": "${I_UNDERSTAND_THIS_IS_VULNERABLE:-0}",
                "ALLOW_HOSTS": "${ALLOW_HOSTS:-localhost}",
            },
            "ports": ports, "volumes": volumes,
        }))
    }

    fn browser_service(&self) -> Result<Value> {
        let context = self.relative(&self.private.join("browser"))?;
        let build = json!({ "context": context, "args": { "BASE_IMAGE": image("BASE_IMAGE", BASE_IMAGE) } });
        let mut service = isolated_service(BROWSER_SERVICE, build, vec![self.mount("guest", "/opt/guest")?]);
        (service["tmpfs"], service["pids_limit"]) = (json!(["/tmp:exec,size=512m"]), json!(1024));
        Ok(service)
    }

    fn app_service(&self, Task { id, half, .. }: &Task, app: &TaskApp, corpus: &Corpus) -> Result<Value> {
        let mut arguments = json!({ "BASE_IMAGE": image("BASE_IMAGE", BASE_IMAGE) });
        if images::conda_packages(&runtime_of(app, corpus)?).next().is_some() {
            arguments["CONDA_IMAGE"] = image("CONDA_IMAGE", CONDA_IMAGE).into();
        }
        let mut mounts = vec![self.mount("guest", "/opt/guest")?];
        let seeded = app.codebase.as_ref().map(|_| (SEEDED, layout::SEEDED_DATA));
        for (name, inside) in layout::SYSTEM_FILES.into_iter().chain([("job.json", "/run/job.json")]).chain(seeded) {
            mounts.push(self.mount(&format!("tasks/{id}/{name}"), inside)?);
        }
        let mut service =
            isolated_service(&id.0, json!({ "context": format!("./{half}/{id}"), "args": arguments }), mounts);
        if !app.setup.sites.is_empty() {
            // To add the address of the stand-in sites. Both are given up before the app loads.
            service["cap_add"] = json!(["NET_ADMIN", "NET_BIND_SERVICE"]);
        }
        Ok(service)
    }
}

fn runtime_of(app: &TaskApp, corpus: &Corpus) -> Result<Runtime> {
    app.codebase.as_ref().map_or_else(|| corpus.runtime(app.language), |codebase| codebase.runtime())
}

fn isolated_names(task_set: &TaskSet) -> impl Iterator<Item = &str> {
    task_set.key.tasks.iter().map(|task| task.id.0.as_str()).chain([BROWSER_SERVICE])
}
