import json
import os
import random

import pytest

from deemster.engine.judge.facts.reading import SNAPSHOT
from deemster.gather.snapshot import change_facts
from deemster.gather.snapshot.history import read_history
from tests.support.repositories import Repo, numbered, refusal, run, save, snapshot


@pytest.fixture
def repo(tmp_path):
    files = {"app.py": numbered(20), "old.txt": numbered(30, "old"), "gone.md": "gone\n"}
    return Repo(tmp_path / "repo", files)


def test_a_change_is_read_from_the_merge_base(repo):
    repo.commit_on_main({"later.py": "not ours\n"})
    edited = numbered(20).replace("line 5\n", "five\n++ b/five\n")
    moved = {"old.txt": None, "docs/new.txt": numbered(30, "old")}
    repo.commit({"app.py": edited, "gone.md": None, "tests/test_app.py": "ok", **moved})
    facts = snapshot(*repo.flags, "--with-lines")
    SNAPSHOT.validate_python(facts)
    assert facts["commit_sha"] == repo.git("rev-parse", "HEAD")
    data = facts["data"]
    assert set(data) == {"ingestion_status", "changes", "metadata", "commits"}
    assert data["metadata"] == {"test_files_changed_count": 1}
    app, new, gone, test = data["changes"].pop("files")
    assert data["changes"] == {"total_files": 4, "additions": 3, "deletions": 2}
    assert app == {
        "path": "app.py",
        "extension": ".py",
        "status": "modified",
        "additions": 2,
        "deletions": 1,
        "is_test_file": False,
        "size_bytes": len(edited),
        "previous_size_bytes": len(numbered(20)),
        "added_lines": [{"line": 5, "text": "five"}, {"line": 6, "text": "++ b/five"}],
    }
    assert (new["status"], new["previous_path"], new["added_lines"]) == ("renamed", "old.txt", [])
    assert (gone["status"], gone["size_bytes"], gone["previous_size_bytes"]) == ("removed", 0, 5)
    assert (test["status"], test["added_lines"]) == ("added", [{"line": 1, "text": "ok"}])


def test_an_edit_to_a_file_that_the_base_has_moved_also_counts_where_it_lands(repo):
    repo.commit({"app.py": numbered(21)})
    repo.commit_on_main({"auth/other.py": "x\n"})
    assert verdict(repo, "security_path") == "PASS"
    repo.commit_on_main({"app.py": None, "auth/app.py": numbered(20)})
    assert list(repo.files()) == ["app.py", "auth/app.py"]
    assert verdict(repo, "security_path") == "BLOCK"


def test_what_a_merge_undoes_counts_whichever_of_two_merge_bases_git_takes(repo):
    repo.commit({"work.py": "x\n"})
    repo.commit_on_main({"app.py": "mended\n"})
    mended = repo.git("rev-parse", "main")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "work")
    repo.git("switch", "-q", "work")
    repo.git("merge", "-q", "--no-edit", "-s", "ours", mended)
    assert len(repo.git("merge-base", "--all", "main", "work").split()) == 2
    assert "app.py" in repo.files()


def test_an_empty_diff_is_a_complete_list_of_nothing(repo):
    save(repo.folder / "uncommitted.py", "x\n")
    data = repo.data("--with-lines")
    assert data["changes"] == {"total_files": 0, "additions": 0, "deletions": 0, "files": []}
    assert data["commits"] == []


def test_odd_names_keep_their_own_lines(repo):
    names = [
        "-rf",
        "a b",
        'q"uote',
        "tab\there",
        "new\nline",
        "ünï.py",
        ":(top)*",
        "{a => b}",
    ]
    repo.commit({name: f"diff --git {len(name)}\n@@ -1 +9 @@\r\n\x0c\u2028\n" for name in names})
    files = repo.files("--with-lines")
    assert set(files) == set(names)
    for name in names:
        texts = [line["text"] for line in files[name]["added_lines"]]
        assert texts == [f"diff --git {len(name)}", "@@ -1 +9 @@", "\x0c\u2028"]


def test_bytes_that_are_not_utf8_are_replaced(repo):
    blob = repo.git("hash-object", "-w", save(repo.folder.parent / "blob", b"caf\xe9\n"))
    name = os.fsdecode(b"caf\xe9.txt")
    repo.git("update-index", "--add", "--cacheinfo", f"100644,{blob},{name}")
    repo.git("commit", "-qm", "Latin-1")
    assert repo.files("--with-lines")["caf\ufffd.txt"]["added_lines"][0]["text"] == "caf\ufffd"


def test_a_name_cannot_climb_out_of_its_folder(repo):
    repo.commit({"auth/..\\..\\docs\\x.py": "x\n"})
    assert list(repo.files()) == ["auth/..%5C..%5Cdocs%5Cx.py"]


def verdict(repo, checker, **parameters):
    policies = [{"name": "Gate", "policy_type": checker, "parameters": parameters}]
    file = save(repo.folder.parent / "policies.json", policies)
    return run("check", *repo.flags, "--policies", file).stdout.split()[0]


def link(repo, path, digit):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},{path}")
    repo.git("commit", "-qm", "Set a submodule")


def test_a_backslash_is_no_separator(repo):
    repo.commit({"docs/x.py": "x\n"})
    assert verdict(repo, "files", only=["/docs/"]) == "PASS"
    repo.commit({"docs\\x.py": "y\n"})
    assert verdict(repo, "files", only=["/docs/"]) == "BLOCK"
    assert list(repo.files()) == ["docs/x.py", "docs%5Cx.py"]


def test_a_submodule_is_a_folder(repo):
    link(repo, "vendor/three.js", "1")
    [file] = repo.files().values()
    assert (file["is_submodule"], file["extension"]) == (True, "")
    assert verdict(repo, "files", forbid=["vendor/three.js/"]) == "BLOCK"
    assert verdict(repo, "files", forbid=["vendor/crypto/"]) == "PASS"


def test_a_submodule_that_becomes_a_file_is_two_changes(repo):
    link(repo, "docs", "1")
    repo.git("branch", "-f", "main")
    repo.commit({"docs": "one\ntwo\n"})
    files = repo.data("--with-lines")["changes"]["files"]
    seen = [
        (f["status"], "is_submodule" in f, f["deletions"], len(f["added_lines"])) for f in files
    ]
    assert seen == [("removed", True, 1, 0), ("added", False, 0, 2)]
    assert verdict(repo, "files", forbid=["docs/"]) == "BLOCK"
    assert verdict(repo, "files", only=["docs/"]) == "BLOCK"


def test_a_test_that_is_only_removed_moved_or_made_executable_does_not_count(tmp_path):
    repo = Repo(tmp_path / "repo", {f"tests/{name}.py": numbered(9, name) for name in "abcd"})
    (repo.folder / "tests/a.py").chmod(0o755)
    repo.commit({"tests/b.py": None, "tests/c.py": None, "tests/e.py": numbered(9, "c")})
    assert repo.data()["metadata"] == {"test_files_changed_count": 0}
    assert verdict(repo, "coverage", min_tests=1) == "BLOCK"
    repo.commit({"tests/d.py": numbered(10, "d")})
    assert repo.data()["metadata"] == {"test_files_changed_count": 1}
    assert verdict(repo, "coverage", min_tests=1) == "PASS"


def test_text_is_read_in_every_unicode_encoding(tmp_path):
    def files(text):
        encodings = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
        marked = {f"marked-{name}": f"\ufeff{text}".encode(name) for name in encodings}
        return marked | {name: text.encode(name) for name in encodings[:3]}

    repo = Repo(tmp_path, files("one\r\nold\r\nthree\r\n"))
    repo.commit(files("one\r\nпароль 上 é\r\nthree\r\nfour\r\n"))
    changed = repo.files("--with-lines", "--with-removed-lines")
    assert set(changed) == set(files(""))
    for file in changed.values():
        assert (file["additions"], file["deletions"], file.get("is_binary")) == (2, 1, None)
        assert file["added_lines"] == [
            {"line": 2, "text": "пароль 上 é"},
            {"line": 4, "text": "four"},
        ]
        assert file["removed_lines"] == [{"line": 2, "text": "old"}]
    assert repo.data()["changes"]["additions"] == 2 * len(changed)


def test_text_with_stray_nuls_is_text_and_binaries_stay_binary(tmp_path):
    noise = random.Random(1).randbytes(2000)
    repo = Repo(tmp_path / "repo", {"was-binary": noise[::-1], "gone": "a\n".encode("utf-16")})
    binaries = {
        "noise": noise,
        "marked": b"\xff\xfe" + noise,
        "catalogue": b"\xde\x12\x04\x95\0\0\0\0\x09\0\0\0" + b"A message\n\0" * 9,
        "zeros": bytes(100),
        "padded": b"\0A" + b"\xff" * 100,
    }
    repo.commit(binaries | {"gone": None})
    files = repo.files()
    assert {path for path, file in files.items() if file.get("is_binary")} == set(binaries)
    assert files["gone"]["deletions"] == 1
    assert verdict(repo, "content", forbid=["^the secret key"]) == "PASS"

    line = "the secret key!\n"
    texts = {
        "first-line": line.encode("utf-8-sig"),
        "stray": f"a\0b\n{line}",
        "late": f"{numbered(2000)}\0{line}",
        "latin-1": f"café\0\n{line}".encode("latin-1"),
        "appended-by-bash": "a\n".encode("utf-16") + line.encode(),
        "appended-by-powershell": b"ab\n" + line.encode("utf-16-le"),
        "cut-short": f"{line}a".encode("utf-16")[:-1],
        "was-binary": line,
        "script.SH": noise + f"\n{line}".encode(),
    }
    repo.commit(texts)
    files = repo.files("--with-lines")
    for name in texts:
        assert line.strip() in [added["text"] for added in files[name]["added_lines"]], name
    assert verdict(repo, "content", forbid=["^the secret key"]) == "BLOCK"


def test_binaries_modes_links_and_submodules(repo):
    (repo.folder / "app.py").chmod(0o755)
    (repo.folder / "gone.md").unlink()
    (repo.folder / "gone.md").symlink_to("app.py")
    ignoring = '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n'
    repo.commit({"logo.png": bytes(range(256)), "z.txt": "last\n", ".gitmodules": ignoring})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'a' * 40},lib")
    repo.git("commit", "-qm", "Add a submodule")
    files = repo.files("--with-lines")
    seen = {
        path: (file["status"], file["size_bytes"], [line["text"] for line in file["added_lines"]])
        for path, file in files.items()
        if path != ".gitmodules"
    }
    assert seen == {
        "app.py": ("modified", len(numbered(20)), []),
        "gone.md": ("modified", 6, ["app.py"]),
        "lib": ("added", 0, [f"Subproject commit {'a' * 40}"]),
        "logo.png": ("added", 256, []),
        "z.txt": ("added", 5, ["last"]),
    }
    assert (files["logo.png"]["is_binary"], files["logo.png"]["additions"]) == (True, 0)


def test_a_change_cannot_hide_its_lines(repo):
    hiding = {".gitattributes": "* -diff\n*.txt binary\n", "a.txt": "secret\n"}
    repo.commit({**hiding, "b.js": "//\0\nsecret\n", "c.ps1": "secret\n".encode("utf-16")})
    files = repo.files("--with-lines")
    for name in ("a.txt", "b.js", "c.ps1"):
        assert any("secret" in line["text"] for line in files[name]["added_lines"])


def test_lines_that_would_overfill_a_request_are_left_out_visibly(repo, monkeypatch):
    monkeypatch.setattr(change_facts, "_ROOM_FOR_LINES", 1000)
    repo.commit({"big.txt": numbered(100), "small.txt": "one\n"})
    done = run("facts", *repo.flags, "--with-lines")
    big, small = json.loads(done.stdout)["data"]["changes"]["files"]
    assert (big["additions"], big["added_lines"], len(small["added_lines"])) == (100, [], 1)
    assert "big.txt" in done.stderr


def test_no_configuration_changes_the_bytes(repo, tmp_path):
    repo.commit({"app.py": "\n" + numbered(25), "old.txt": None, "é/new.txt": numbered(29, "old")})
    repo.commit({}, "Café")
    arguments = ("facts", *repo.flags, "--with-lines")
    plain = run(*arguments).stdout
    attributes = save(tmp_path / "home/git/attributes", "* -diff\n")
    config = save(
        tmp_path / "config",
        f"""
        [core]\nattributesFile = {attributes}\nbigFileThreshold = 1\nabbrev = 5
        [diff]\nrenames = false\nrenameLimit = 1\nnoprefix = true\nexternal = false\ncontext = 0
        suppressBlankEmpty = true\norderFile = {save(tmp_path / "order", "*.txt")}\nrelative = true
        [color]\nui = always\n[log]\nshowSignature = true\n[i18n]\nlogOutputEncoding = latin1
        """,
    )
    repo.git("config", "include.path", config)
    save(repo.folder / ".git/info/attributes", "* binary\n")
    repo.git("replace", "HEAD", "main")
    environment = {
        "GIT_CONFIG_GLOBAL": str(config),
        "XDG_CONFIG_HOME": str(tmp_path / "home"),
        "GIT_DIFF_OPTS": "-u0",
        "GIT_DIR": str(tmp_path),
    }
    assert run(*arguments, env=environment).stdout == plain
    inside = ("--repo", repo.folder / "é", "--base", "main", "--with-lines")
    assert run("facts", *inside).stdout == plain


def test_every_kind_of_clone_gives_the_same_bytes(repo, tmp_path):
    repo.commit({"new.py": "x\n"})
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    repo.git("worktree", "add", "-q", "--detach", tmp_path / "linked")
    for other in ("bare", "linked"):
        assert snapshot("--repo", tmp_path / other, "--base", "main") == snapshot(*repo.flags)


def test_sha256_repositories(tmp_path):
    repo = Repo(tmp_path, {"a": "a\n"}, "--object-format=sha256")
    repo.commit({"b": "b\n"})
    assert list(repo.files()) == ["b"]


@pytest.mark.parametrize("ref", ["--output=written", "--all", "^main", "main..work", "nope", ""])
def test_a_ref_is_a_commit_and_never_an_option(repo, ref):
    assert "has no commit" in refusal("facts", "--repo", repo.folder, f"--base={ref}")
    assert "has no commit" in refusal("facts", *repo.flags, f"--head={ref}")
    assert not list(repo.folder.glob("written*"))


def test_a_tag_cannot_stand_in_for_the_base(repo):
    repo.git("tag", "main", "work")
    assert "names more than one thing" in refusal("facts", *repo.flags)


def test_what_is_no_repository_or_has_no_common_history(repo, tmp_path):
    assert "not in a git repository" in refusal("facts", "--repo", tmp_path, "--base", "main")
    assert "not a folder" in refusal("facts", "--repo", tmp_path / "none", "--base", "main")
    repo.git("switch", "-q", "--orphan", "apart")
    repo.commit({"a": "a"})
    assert "no common ancestor" in refusal("facts", *repo.flags)


def test_a_shallow_clone_is_told_the_cure_unless_it_is_deep_enough(repo, tmp_path):
    repo.commit_on_main({"a": "a"})
    repo.git("merge", "-q", "main")
    repo.commit({"b": "b"})
    for name, options in {"1": ["--single-branch"], "1 ": ["--no-single-branch"]}.items():
        repo.git("clone", "-q", "--depth", 1, *options, repo.folder.as_uri(), tmp_path / name)
        message = refusal("facts", "--repo", tmp_path / name, "--base", "origin/main")
        assert "git fetch --unshallow" in message
        assert "fetch-depth: 0" in message
    repo.git("clone", "-q", "--depth", 2, repo.folder.as_uri(), tmp_path / "2")
    assert snapshot("--repo", tmp_path / "2", "--base", "HEAD~1") == snapshot(*repo.flags)


def test_a_partial_clone_fetches_nothing(repo, tmp_path):
    repo.commit({"app.py": "changed\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.folder.as_uri(), tmp_path / "partial")
    assert "--filter" in refusal("facts", "--repo", tmp_path / "partial", "--base", "origin/main")


def test_commits_are_oldest_first_and_name_only_real_logins(repo):
    repo.commit({}, "First\n\nWhy.")
    repo.commit({}, "Second", "--author", "Dev Two <7+dev-two@users.noreply.github.com>")
    commits = [(commit["message"], commit.get("author")) for commit in repo.data()["commits"]]
    assert commits == [("First\n\nWhy.", None), ("Second", "dev-two")]


@pytest.mark.parametrize(
    ("merged", "options", "slipped_in", "expected"),
    [
        ("main", [], {}, True),
        ("main", [], {"backdoor.py": "x\n"}, False),
        ("main", ["-s", "ours"], {}, False),
        ("side", [], {}, False),
    ],
)
def test_only_a_pure_merge_of_the_base_is_a_base_merge(repo, merged, options, slipped_in, expected):
    repo.git("switch", "-q", "-c", "side")
    repo.commit({"side.py": "x\n"})
    repo.commit_on_main({"app.py": numbered(21)})
    repo.commit({"app.py": "top\n" + numbered(20)})
    repo.git("merge", "-q", "--no-commit", *options, merged)
    repo.commit(slipped_in, "Merge branch 'main' into work")
    objects = sorted((repo.folder / ".git/objects").rglob("*"))
    *work, merge = repo.data()["commits"]
    assert merge["is_base_merge"] is expected
    assert not any(commit["is_base_merge"] for commit in work)
    assert (work[0]["parent_count"], merge["parent_count"], "verified" in merge) == (1, 2, False)
    assert sorted((repo.folder / ".git/objects").rglob("*")) == objects


def test_a_settled_conflict_is_new_work(repo):
    repo.commit_on_main({"gone.md": "theirs\n"})
    repo.commit({"gone.md": "ours\n"})
    repo.git("merge", "-q", "main", check=False)
    repo.commit({"gone.md": "both\n"})
    assert repo.data()["commits"][-1]["is_base_merge"] is False


def test_history_gives_each_first_parent_commit_and_the_root(repo):
    repo.commit({"a.py": "a\n"})
    repo.commit({"b.py": "b\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "work")
    policy = {"policy_version_id": "p", "level": "MANDATORY", "policy_type": "content"}
    sets = [[policy | {"parameters": {"forbid": ["TODO"]}}], []]
    history = list(read_history(repo.folder, "main", 10, pytest.fail, policy_sets=sets))
    assert history[0]["data"]["changes"]["files"][0]["added_lines"] == [{"line": 1, "text": "a"}]
    assert [[file["path"] for file in s["data"]["changes"]["files"]] for s in history] == [
        ["a.py", "b.py"],
        ["app.py", "gone.md", "old.txt"],
    ]
    assert [s["commit_sha"] for s in history] == repo.git("rev-parse", "main", "main^").split()


def test_code_that_ships_is_no_test_whatever_its_name(repo):
    repo.commit({"src/main/java/PodSpec.java": "x\n", "lib/CartSpec.scala": "x\n"})
    tests = [path for path, file in repo.files().items() if file["is_test_file"]]
    assert tests == ["lib/CartSpec.scala"]
