//! Distributed searches.

use std::fs;
use std::sync::{Arc, Barrier, Mutex};

use puzzlebase::extend::Cluster;
use puzzlebase::{Bloxorz, Cube, Klotski, Lunar, Puzzle, Selection, Tablebase};

use crate::common::{Outcome, Sandbox, list_file_names};

/// One process of a cluster that is simulated by threads, which exchange messages in shared memory.
struct ThreadCluster {
    rank: usize,
    send_buffers: Arc<[Mutex<Vec<Vec<u64>>>]>,
    barrier: Arc<Barrier>,
}

impl Cluster for ThreadCluster {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.send_buffers.len()
    }

    fn exchange(&self, messages: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
        *self.send_buffers[self.rank].lock().unwrap() = messages;
        self.barrier.wait();
        let received =
            self.send_buffers.iter().map(|from| from.lock().unwrap()[self.rank].clone()).collect();
        self.barrier.wait();
        received
    }
}

/// Returns the bytes of the one file that `size` processes generate for `selection`.
pub fn generate_in_cluster<P: Puzzle>(selection: &Selection<P>, size: usize) -> Vec<u8> {
    let (sandbox, barrier) = (Sandbox::without_tables(), Arc::new(Barrier::new(size)));
    let send_buffers: Arc<[_]> = (0..size).map(|_| Mutex::default()).collect();
    std::thread::scope(|scope| {
        for rank in 0..size {
            let cluster = ThreadCluster {
                rank,
                send_buffers: send_buffers.clone(),
                barrier: barrier.clone(),
            };
            let tables = Tablebase::open(&sandbox.tables_directory).with_cluster(Arc::new(cluster));
            scope.spawn(move || tables.generate(selection).unwrap());
        }
    });
    fs::read(sandbox.get_only_table()).unwrap()
}

fn generate_table<P: Puzzle>(position: &str, size: usize) -> Vec<u8> {
    generate_in_cluster(&Selection::Like(P::parse(position).unwrap()), size)
}

#[test]
fn table_bytes_do_not_depend_on_the_process_count() {
    fn check_puzzle<P: Puzzle>(position: &str) {
        let single_process = generate_table::<P>(position, 1);
        assert!(
            [2, 5].iter().all(|&size| generate_table::<P>(position, size) == single_process),
            "{position}"
        );
    }
    check_puzzle::<Klotski>("mas-puzzle");
    check_puzzle::<Lunar>("12345../......./......./......./......./......./.......");
    check_puzzle::<Cube>("c5x4#1");
    check_puzzle::<Bloxorz>("finale");
}

#[test]
fn processes_launched_without_mpi_are_refused() {
    let sandbox = Sandbox::without_tables();
    let generate = |variables: &[(&str, &str)]| {
        Outcome::from_command(
            sandbox.create_command("generate cube").envs(variables.iter().copied()),
            b"",
        )
    };
    generate(&[("SLURM_STEP_NUM_TASKS", "16")])
        .assert_exit_status(2, &["16 copies", "SLURM_STEP_NUM_TASKS"]);
    assert_eq!(list_file_names(&sandbox.tables_directory), [""; 0]);
    // A batch script sees the job's task count, but is a single process.
    generate(&[("SLURM_NTASKS", "16")]).assert_success();
    generate(&[("SLURM_NTASKS", "16"), ("SLURM_STEP_NUM_TASKS", "1")]).assert_success();
}

#[cfg(feature = "mpi")]
mod mpi {
    use super::*;
    use crate::runs::wait_until_last_table_starts;

    #[test]
    fn one_two_and_three_processes_write_the_same_bytes() {
        for space in ["lunar --size 7x7 --robots 6", "cube --size 5x5", "klotski quzzle", "klotski"]
        {
            let [single_process, rest @ ..] = ["", "mpirun -n 1", "mpirun -n 2", "mpirun -n 3"]
                .map(|launcher| {
                    let sandbox = Sandbox::without_tables();
                    let report = sandbox
                        .run_shell(&format!("{launcher} puzzlebase generate {space} --threads 1"))
                        .assert_success();
                    assert_eq!(report.lines().count(), 1, "{report}");
                    fs::read(sandbox.get_only_table()).unwrap()
                });
            assert!(rest.iter().all(|bytes| *bytes == single_process), "{space}");
        }
    }

    #[test]
    fn a_process_that_dies_fails_the_job_and_leaves_no_table() {
        let sandbox = Sandbox::without_tables();
        let script = "echo $$ > pid$PMI_RANK$OMPI_COMM_WORLD_RANK; exec puzzlebase generate lunar \
            --size 7x7 --robots 7";
        let mut job =
            sandbox.create_program("mpirun").args(["-n", "2", "sh", "-c", script]).spawn().unwrap();
        wait_until_last_table_starts(&sandbox, &mut job);
        sandbox.run_shell("kill -9 $(cat pid1)").assert_success();
        assert!(!job.wait_with_output().unwrap().status.success());
        sandbox.run("generate cube").assert_success();
        assert_eq!(list_file_names(&sandbox.tables_directory), ["cube-c4x4.pzb"]);
    }

    /// Runs itself under `mpirun`.
    #[test]
    fn panic_in_one_process_aborts_the_job() {
        const MPI_CHILD_VARIABLE: &str = "PUZZLEBASE_TEST_MPI_CHILD";
        if std::env::var_os(MPI_CHILD_VARIABLE).is_some() {
            let mpi = puzzlebase::Mpi::join().unwrap();
            fs::write(format!("{}-of-{}", mpi.rank(), mpi.local_size()), "").unwrap();
            mpi.exchange(vec![vec![]; 2]);
            assert_eq!(mpi.rank(), 0, "the second process panics");
            mpi.exchange(vec![vec![]; 2]);
            return;
        }
        let sandbox = Sandbox::without_tables();
        let mut job = sandbox.create_program("timeout");
        job.args(["60", "mpirun", "-n", "2"]).arg(std::env::current_exe().unwrap());
        job.arg("panic_in_one_process_aborts_the_job").env(MPI_CHILD_VARIABLE, "1");
        Outcome::from_command(&mut job, b"").assert_exit_status(101, &[]);
        assert_eq!(list_file_names(&sandbox.path(".")), ["0-of-2", "1-of-2"]);
    }

    #[test]
    fn error_in_one_process_aborts_the_job() {
        let sandbox = Sandbox::without_tables();
        fs::write(&sandbox.tables_directory, "not a directory").unwrap();
        sandbox.run_shell("mpirun -n 2 puzzlebase generate cube").assert_exit_status(1, &[]);
    }
}
