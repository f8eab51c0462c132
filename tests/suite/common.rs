//! Runs the command, and keeps the tables that tests share.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use puzzlebase::{Puzzle, Tablebase};
use serde_json::Value;
use tempfile::TempDir;

use crate::plain::ReferenceRules;

pub const BINARY: &str = env!("CARGO_BIN_EXE_puzzlebase");

/// Named for this build, so that a table from older code never answers for newer code.
pub static TABLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let built = fs::metadata(BINARY).unwrap().modified().unwrap();
    let all = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
    let own = all.join(built.duration_since(UNIX_EPOCH).unwrap().as_nanos().to_string());
    for stale in fs::read_dir(all).into_iter().flatten().flatten() {
        if stale.path() != own {
            let _ = fs::remove_dir_all(stale.path());
        }
    }
    own
});

pub fn open_tables<P: Puzzle>() -> Tablebase<P> {
    Tablebase::open(&*TABLES)
}

/// The shared tables in each of the puzzle's metrics.
pub fn open_each_metric<P: Puzzle>() -> impl Iterator<Item = Tablebase<P>> {
    P::METRICS.iter().map(|metric| open_tables().with_metric(metric.0).unwrap())
}

/// The names in a directory, sorted.
pub fn list_file_names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// An empty directory to run commands in.
pub struct Sandbox {
    directory: TempDir,
    pub tables_directory: PathBuf,
}

impl Sandbox {
    /// With the shared tables.
    pub fn new() -> Self {
        Self { directory: TempDir::new().unwrap(), tables_directory: TABLES.clone() }
    }

    /// With no tables yet.
    pub fn without_tables() -> Self {
        let sandbox = Self::new();
        Self { tables_directory: sandbox.path("tables"), ..sandbox }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn read_text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The path of its one table.
    pub fn get_only_table(&self) -> PathBuf {
        let [name] = &list_file_names(&self.tables_directory)[..] else {
            panic!("{:?}", list_file_names(&self.tables_directory))
        };
        self.tables_directory.join(name)
    }

    /// A program that runs here and finds `puzzlebase` on its path.
    pub fn create_program(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let own = Path::new(BINARY).parent().unwrap().to_owned();
        let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&inherited)));
        let mut command = Command::new(program);
        command.current_dir(self.directory.path()).env("PATH", path.unwrap());
        command.env("PUZZLEBASE_TABLES", &self.tables_directory).env_remove("COLUMNS");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = self.create_program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        Outcome::from_command(&mut self.create_command(arguments), input.as_ref())
    }

    #[cfg(unix)]
    pub fn run_shell(&self, script: &str) -> Outcome {
        Outcome::from_command(self.create_program("sh").args(["-c", script]), b"")
    }
}

/// Runs the command on the shared tables.
pub fn run(arguments: &str) -> Outcome {
    Sandbox::new().run(arguments)
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn from_command(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A command that refuses its input need not read all of it.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8_lossy(&b).into());
        Self { status: output.status.code(), stdout: out, stderr: err }
    }

    /// The output of a command that succeeded.
    #[track_caller]
    pub fn assert_success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// The same, as a JSON value for each line.
    #[track_caller]
    pub fn parse_json_lines(self) -> Vec<Value> {
        self.assert_success().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn parse_json(self) -> Value {
        self.parse_json_lines().remove(0)
    }

    /// Asserts the status, and that standard error mentions each of these.
    #[track_caller]
    pub fn assert_exit_status(&self, status: i32, mentions: &[&str]) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(mentions.iter().all(|words| self.stderr.contains(words)), "{mentions:?}: {self:?}");
    }
}

/// The distance of a one-line position, by a plain search.
pub fn search_plainly<R: ReferenceRules>(text: &str, metric: &str) -> Option<u32> {
    let (rules, start) = R::parse(text, metric);
    rules.search(vec![start], |level| level.iter().any(|state| rules.estimate_distance(state) == 0))
}
