package views

import (
	"path/filepath"
	"strings"
	"testing"

	"ptxview/testdata/fixture/containertest"
)

// halfHidden is an archive of an object with PTX, and one with other kernels as machine code alone.
func halfHidden(t *testing.T) file {
	withPTX := containertest.ELF(containertest.Fat(containertest.Entry(80, 0, "", tenLines)), 1)
	without := []byte(sample(t, "binaries/sass-only.o").text)
	archive := containertest.Archive(containertest.Member("k.o", withPTX), containertest.Member("sass-only.o", without))
	return file{"mixed.a", string(archive)}
}

func TestMachineCodeWithNoPTXIsAGap(t *testing.T) {
	u := open(t, 120, 40, halfHidden(t)).shows("gap (!)").hides("error")
	u.press("t").shows("in what was read")
	u.press("esc").answer("f", "is:tensor").shows("No instruction matches is:tensor in what was read.")
	u.press("!").shows("0 errors, 0 warnings, 1 gap", "Passed over", "mixed.a(sass-only.o): there is no PTX for its machine code")
}

func TestAWholeBinaryHasNoCaveat(t *testing.T) {
	u := open(t, 120, 40, sample(t, "binaries/mixed.a")).hides("gap")
	u.answer("f", "is:tensor").shows("No instruction matches is:tensor.")
}

func TestALargeInputIsSurveyedOnlyWhenAsked(t *testing.T) {
	large := file{"large.ptx", header + ".entry a() { ret; }\n.entry b()\n{\n" + strings.Repeat("ret;\n", 1<<20) + "}\n"}
	u := open(t, 120, 40, large, alsoOpen(t, halfHidden(t))).hides("gap")
	u.answer("f", "is:tensor").shows("No instruction matches is:tensor in the PTX.")
	u.press("!").shows("1 gap", "sass-only.o")
}

func TestAPipeIsSurveyedAsItIsRead(t *testing.T) {
	u, pipe := openPipe(t, 120, 40, "")
	pipe.end(halfHidden(t).text)
	u.settle().press("!").shows("1 gap", "sass-only.o")
}

func TestASyntaxErrorQualifiesNone(t *testing.T) {
	cut := strings.Split(sample(t, "saxpy.ptx").text, "st.global")[0]
	open(t, 120, 40, file{"cut.ptx", cut}).answer("f", "st").shows("No instruction matches st in what was read.")
}

func TestADiffNamesWhatItDidNotCompare(t *testing.T) {
	whole := sample(t, "saxpy.ptx").text
	unclosed := file{"unclosed.ptx", whole[:strings.LastIndex(whole, "}")]}
	u := open(t, 160, 40, file{"k.ptx", whole}, since(t, unclosed))
	u.shows("1 part not compared", "Not compared", "unclosed.ptx:").hides("Nothing changed")

	open(t, 160, 40, halfHidden(t), since(t, file{"k.ptx", whole})).press("D").shows("not compared", "mixed.a(sass-only.o)")
	open(t, 160, 40, halfHidden(t), since(t, file{"copy.a", halfHidden(t).text})).shows("Nothing changed")
}

func TestADiffGivesTheCauseOfAChangeOutsideTheStatements(t *testing.T) {
	built := func(options string) string {
		return string(containertest.Fat(containertest.WithOptions(containertest.Entry(80, 0, "", tenLines), options)))
	}
	u, rewrite := watch(t, file{"k.fatbin", built("-maxrregcount=32")})
	rewrite(built("-maxrregcount=64")).shows("Reloaded")
	u.press("D").shows("changed +0 −0", "-maxrregcount=32", "-maxrregcount=64")
	u.press("D").shows("Changes", "-maxrregcount=64")
}

func TestADiffOfFoldersNamesTheFiles(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	pathsOf(t, file{"old/a.ptx", tenLines}, file{"new/a.ptx", strings.Replace(tenLines, "add.s32", "sub.s32", 1)})
	u := open(t, 200, 40, file{name: filepath.Join(root, "new")}, since(t, file{name: filepath.Join(root, "old")}))
	u.press("D").shows(filepath.Join("old", "a.ptx")+" → ", filepath.Join("new", "a.ptx"))
}

func namingSource(path string) file {
	return file{"k.ptx", header + ".entry k()\n{\n.loc 1 1 1\nret;\n}\n.file 1 " + path + "\n"}
}

func beside(t *testing.T, f file) func(*Config) { return func(*Config) { pathsOf(t, f) } }

func TestASourceFileThatMatchesByNameAloneSaysSo(t *testing.T) {
	unrelated := beside(t, file{"util.h", "int unrelated;\n"})
	u := open(t, 200, 40, namingSource(`"/build/thirdparty/util.h"`), unrelated)
	u.shows("util.h:1 (by name) int unrelated;")
	u.press("s").shows("matched by name alone: util.h")
	open(t, 200, 40, namingSource(`"util.h"`), unrelated).press("s").shows("int unrelated;").hides("by name")
}

func TestARefusedSourceFileSaysWhy(t *testing.T) {
	u := open(t, 400, 40, namingSource(`"home/id_dummy"`), beside(t, file{"home/id_dummy", "not for show\n"}))
	u.press("s").shows("does not have the extension of a source file").hides("not for show")

	u = open(t, 400, 40, namingSource(`"util.h", 1700000000, 99`), beside(t, file{"util.h", "int unrelated;\n"}))
	u.press("s").shows("not the file that was compiled, which had 99 bytes").hides("unrelated")
}
