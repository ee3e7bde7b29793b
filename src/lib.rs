#![allow(dead_code, unused_imports)]
mod blind;
mod corpus;
mod error;
mod lab;
mod progress;
mod proof;
mod stored;
mod text;
pub fn main(args: impl IntoIterator<Item = std::ffi::OsString>) -> std::process::ExitCode {
    let a: Vec<String> = args.into_iter().map(|s| s.into_string().unwrap()).collect();
    let get = |f: &str| a.windows(2).filter(|w| w[0] == f).map(|w| w[1].clone()).collect::<Vec<_>>();
    let go = || -> anyhow::Result<bool> {
        let c = corpus::Corpus::open(Some(std::path::Path::new(&get("--corpus")[0])))?;
        let n = c.select(&[], &get("--case"))?;
        if a[1] == "export" {
            blind::export(
                &blind::deal(&c, &n, 1, &corpus::Side::BOTH)?,
                a[2].as_ref(),
                get("--key")[0].as_ref(),
                false,
            )?;
            return Ok(true);
        }
        let v = proof::verify(&c, &n)?;
        for f in &v.failed {
            println!("{}: {}", f.case, f.why)
        }
        println!("Proved {} of {}", v.proven, v.cases);
        Ok(v.failed.is_empty())
    };
    match go() {
        Ok(true) => 0.into(),
        Ok(false) => 1.into(),
        Err(e) => {
            println!("{e:#}");
            2.into()
        }
    }
}
