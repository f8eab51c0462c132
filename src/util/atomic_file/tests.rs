use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use tempfile::tempdir;

use super::directory::{MOVING_OUT, NEW_ENTRIES, REPLACED};
use super::lock::{LockStatus, MOCK_LOCK_STATUS};
use super::owner::Owner;
use super::*;

/// Locks that other machines cannot see, and no locks at all.
const BROKEN_LOCKS: [Option<LockStatus>; 2] =
    [Some(LockStatus::Granted), Some(LockStatus::Unknown)];
const DAY: u64 = 24 * 60 * 60;

fn create_temp_file(destination: &Path, text: &str) -> TempFile {
    let temp = TempFile::create(destination, || panic!("unexpected wait for the lock")).unwrap();
    temp.file().write_all(text.as_bytes()).unwrap();
    temp
}

/// Creates `directory` with `files`, each given as `name=contents`.
fn write_files(directory: &Path, files: &[&str]) {
    fs::create_dir_all(directory).unwrap();
    for file in files {
        let (name, text) = file.split_once('=').unwrap();
        fs::write(directory.join(name), text).unwrap();
    }
}

fn create_temp_directory(destination: &Path, files: &[&str]) -> TempDirectory {
    let temp = TempDirectory::create(destination).unwrap();
    write_files(temp.path(), files);
    temp
}

/// Lists every entry, including hidden ones, as `name=contents`.
fn list_contents(directory: &Path) -> Vec<String> {
    let describe = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap_or_default();
        format!("{}={text}", path.file_name().unwrap().display())
    };
    let mut list_contents: Vec<_> =
        list_all_entries(directory).unwrap().into_iter().map(describe).collect();
    list_contents.sort();
    list_contents
}

fn get_mode(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o777
}

fn create_dead_owner() -> Owner {
    let mut child = std::process::Command::new("true").spawn().unwrap();
    child.wait().unwrap();
    Owner { pid: child.id(), ..Owner::get_current() }
}

fn get_temp_path(directory: &Path, owner: Owner) -> PathBuf {
    directory.join(format!(".set.{owner}-0{TEMP_SUFFIX}"))
}

#[test]
fn file_appears_only_when_published() {
    let directory = tempdir().unwrap();
    let name = "é".repeat(127);
    let path = directory.path().join(&name);
    drop(create_temp_file(&path, "dropped"));
    assert_eq!(list_contents(directory.path()), [""; 0]);
    let temp = create_temp_file(&path, "kept");
    assert!(list_entries(directory.path()).unwrap().is_empty());
    temp.publish(&path).unwrap();
    assert_eq!(list_contents(directory.path()), [format!("{name}=kept")]);
}

#[test]
fn replacement_keeps_the_mode_and_never_widens_it() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("set");
    fs::write(&path, "old").unwrap();
    for (before, read_only) in [(0o600, 0o400), (0o664, 0o444), (0o440, 0o440)] {
        fs::set_permissions(&path, Permissions::from_mode(before)).unwrap();
        let temp = create_temp_file(&path, "new");
        assert_eq!(get_mode(temp.temp.path()) & !before, 0);
        temp.publish(&path).unwrap();
        assert_eq!(get_mode(&path), before);
        create_temp_file(&path, "table").publish_read_only(&path).unwrap();
        assert_eq!(get_mode(&path), read_only);
    }
}

#[test]
fn two_step_replacement_restores_the_old_file_on_failure() {
    let directory = tempdir().unwrap();
    write_files(directory.path(), &["source=new", "table=old"]);
    let [missing, source, table] =
        ["missing", "source", "table"].map(|name| directory.path().join(name));
    replace_mapped_file(&missing, &table).unwrap_err();
    assert_eq!(list_contents(directory.path()), ["source=new", "table=old"]);
    replace_mapped_file(&source, &table).unwrap();
    assert_eq!(list_contents(directory.path()), ["table=new"]);
}

#[test]
fn second_writer_waits_for_the_lock() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("set");
    let first = create_temp_file(&path, "first");
    remove_stale_temp_files(directory.path());
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        let path = &path;
        scope.spawn(move || {
            let _second = TempFile::create(path, || sender.send(()).is_ok()).unwrap();
            assert_eq!(fs::read(path).unwrap(), b"first");
        });
        receiver.recv().unwrap();
        first.publish(path).unwrap();
    });
    assert_eq!(list_contents(directory.path()), ["set=first"]);
}

#[test]
fn writers_stay_isolated_when_locks_are_broken() {
    for status in BROKEN_LOCKS {
        MOCK_LOCK_STATUS.set(status);
        let directory = tempdir().unwrap();
        let path = directory.path().join("file");
        let (first, second) =
            (create_temp_file(&path, "the first"), create_temp_file(&path, "second"));
        remove_stale_temp_files(directory.path());
        first.publish(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"the first");
        second.publish(&path).unwrap();
        assert_eq!(list_contents(directory.path()), ["file=second"]);

        let path = directory.path().join("set");
        let first = create_temp_directory(&path, &["a=1", "b=1"]);
        let second = create_temp_directory(&path, &["b=2", "c=2"]);
        remove_stale_temp_files(directory.path());
        first.publish(&path).unwrap();
        assert_eq!(list_contents(&path), ["a=1", "b=1"]);
        second.publish(&path).unwrap();
        assert_eq!(list_contents(&path), ["b=2", "c=2"]);
        assert_eq!(list_contents(directory.path()), ["file=second", "set="]);
    }
}

#[test]
fn temp_file_is_removed_only_when_its_owner_has_exited() {
    let (live, dead) = (Owner::get_current(), create_dead_owner());
    let other_container = Owner { pid_namespace: !dead.pid_namespace, ..dead };
    let remote = Owner { machine: !dead.machine, ..dead };
    let cases = [
        (dead, LockStatus::Granted, 0, true),
        (dead, LockStatus::Unknown, 0, true),
        (live, LockStatus::Granted, 99 * DAY, false),
        (other_container, LockStatus::Granted, 0, false),
        (other_container, LockStatus::Granted, DAY, true),
        (other_container, LockStatus::Unknown, DAY, false),
        (remote, LockStatus::Granted, 7 * DAY, false),
        (remote, LockStatus::Unknown, 99 * DAY, true),
        (remote, LockStatus::Held, 99 * DAY, false),
    ];
    for (case, (owner, lock, age, is_removed)) in cases.into_iter().enumerate() {
        let directory = tempdir().unwrap();
        let temp = get_temp_path(directory.path(), owner);
        let modified = SystemTime::now() - Duration::from_secs(age);
        File::create(&temp).unwrap().set_modified(modified).unwrap();
        MOCK_LOCK_STATUS.set(Some(lock));
        remove_stale_temp_files(directory.path());
        assert_eq!(!temp.exists(), is_removed, "case {case}");
    }
}

#[test]
fn unopenable_lock_file_is_ignored() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("set");
    // Permissions do not restrict root, so a symbolic link simulates another user's file.
    symlink("elsewhere", get_lock_path(&path)).unwrap();
    remove_stale_temp_files(directory.path());
    create_temp_file(&path, "new").publish(&path).unwrap();
    assert_eq!(list_contents(directory.path()), [".set.puzzlebase-lock=", "set=new"]);
}

#[test]
fn existing_directory_keeps_its_inode_and_file_modes() {
    let parent = tempdir().unwrap();
    let directory = parent.path().join("set");
    write_files(&directory, &["a=old", "b=old"]);
    fs::set_permissions(directory.join("b"), Permissions::from_mode(0o600)).unwrap();
    let inode = directory.metadata().unwrap().ino();
    drop(create_temp_directory(&directory, &["c=dropped"]));
    assert_eq!(list_contents(&directory), ["a=old", "b=old"]);

    let temp = create_temp_directory(&directory, &["b=new", "c=new"]);
    assert_eq!(list_contents(parent.path()), ["set="], "the parent may be another file system");
    assert_eq!(get_mode(parent_directory(temp.path())), 0o700);
    temp.publish(&directory).unwrap();
    assert_eq!(list_contents(&directory), ["b=new", "c=new"]);
    assert_eq!(
        (directory.metadata().unwrap().ino(), get_mode(&directory.join("b"))),
        (inode, 0o600)
    );
}

#[test]
fn interrupted_swap_is_rolled_back_or_completed() {
    let directory = tempdir().unwrap();
    let (directory, temp) =
        (directory.path(), get_temp_path(directory.path(), create_dead_owner()));
    write_files(directory, &["b=old"]);
    write_files(&temp.join(MOVING_OUT), &["a=old"]);
    write_files(&temp.join(NEW_ENTRIES), &["a=new", "c=new"]);
    remove_stale_temp_files(directory);
    assert_eq!(list_contents(directory), ["a=old", "b=old"]);

    let directory = tempdir().unwrap();
    let (directory, temp) =
        (directory.path(), get_temp_path(directory.path(), create_dead_owner()));
    write_files(directory, &["a=new", "c=the user's"]);
    write_files(&temp.join(REPLACED), &["a=old", "b=old"]);
    write_files(&temp.join(NEW_ENTRIES), &["c=new"]);
    remove_stale_temp_files(directory);
    assert_eq!(fs::read(directory.join("c")).unwrap(), b"the user's");
    fs::remove_file(directory.join("c")).unwrap();
    remove_stale_temp_files(directory);
    assert_eq!(list_contents(directory), ["a=new", "c=new"]);
}

#[test]
fn concurrent_swap_is_refused() {
    let directory = tempdir().unwrap();
    let (directory, other) =
        (directory.path(), get_temp_path(directory.path(), Owner::get_current()));
    write_files(directory, &["a=old"]);
    write_files(&other.join(MOVING_OUT), &[]);
    let error = create_temp_directory(directory, &["b=new"]).publish(directory).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ResourceBusy);
    fs::remove_dir_all(other).unwrap();
    assert_eq!(list_contents(directory), ["a=old"]);
}
