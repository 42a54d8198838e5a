package input_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/parser/input"
	"ptxview/testdata/fixture"
	build "ptxview/testdata/fixture/containertest"
)

// kernel returns a module as nvcc writes it.
func kernel(name string) string {
	return "//\n// Made for a test\n//\n\n.version 8.0\n.target sm_80\n.address_size 64\n\n" +
		".entry " + name + "()\n{\n\t.loc\t1 2 0\n\tret; // done\n}\n\t.file\t1 \"k.cu\"\n"
}

// blanked returns the module of [kernel] as a cubin keeps it.
func blanked(name string) string {
	return "\n\n\n\n.version 8.0\n.target sm_80\n.address_size 64\n\n.entry " + name + "()\n{\n\nret;\n}\n"
}

func fat(name string) []byte { return build.Fat(build.Entry(80, build.LZ4, "", kernel(name))) }

func cubin(name string) []byte { return build.Cubin(name, blanked(name)) }

func cubinEntry(compression uint64, source string, cubin []byte) []byte {
	return build.AsCubin(build.Entry(80, compression, source, string(cubin)))
}

var entryName = lazy.Regexp(`\.entry (\w+)`)

// listed gives "member#index kernel" for each text, and the message for each failure.
func listed(outcomes []outcome) (lines []string) {
	for _, o := range outcomes {
		if o.err != nil {
			lines = append(lines, o.err.Error())
			continue
		}
		line := fmt.Sprint(o.Member, "#", o.Index)
		for _, match := range entryName().FindAllStringSubmatch(o.content, -1) {
			line += " " + match[1]
		}
		lines = append(lines, line)
	}
	return lines
}

const checksum = "0123456789abcdef0123456789abcdef01234567"

type place struct {
	data []byte
	want []string // the start of each line of [listed]
}

func places() map[string]place {
	named, section := build.Named[string], build.Named[[]byte]
	noise := bytes.Repeat([]byte("\x01P\xed\x7f.vers\xba"), 30_000)
	object := build.Object(section(".rodata", fat("stray")), section(".nv_fatbin", fat("listed")))
	windows := []build.File{
		section(".rdata", fat("stray")), section(".nv_fatb", fat("listed")), section("__nv_relfatbin", fat("relocatable")),
	}
	ptxEntry := build.Entry(80, build.Zstd, "", kernel("a"))
	cutTar := gzipped(build.Tar(named("a.ptx", kernel("a")), section("z", noise), named("zz.ptx", kernel("z"))))
	deep := []byte(kernel("a"))
	for range 9 {
		deep = build.Zip(section("z", deep))
	}
	return map[string]place{
		"data comes after the sections for fat binaries": {object, []string{"#0 listed", "#1 stray"}},
		"and after those of every member": {
			build.Archive(build.Member("a.o/", object), build.Member("t.o/", []byte(kernel("t"))), build.Member("b.o/", fat("b"))),
			[]string{"a.o#0 listed", "b.o#1 b", "a.o#2 stray", "t.o#3 t"},
		},
		"among other data, and after the file's end": {
			append(build.Object(section(".data", slices.Concat(noise, fat("a"), noise))), fat("b")...),
			[]string{"#0 a", "#1 b"},
		},
		"a magic that is only a constant": {
			build.Object(section(".text", slices.Concat(fat("x")[:8], noise, fat("x")[:16], noise)), section(".data", fat("a"))),
			[]string{"#0 a"},
		},
		"a fat binary in data that is cut short": {
			build.Object(section(".data", build.Lie(fat("a"), 8, 1<<40))),
			[]string{"-: the fat binary at byte 64 is cut short", "#0 a", "-: the sm_0 entry at byte"},
		},
		"a DLL":            {build.WindowsProgram(windows...), []string{"#0 listed", "#1 relocatable", "#2 stray"}},
		"a Windows object": {build.WindowsObject(windows...), []string{"#0 listed", "#1 relocatable", "#2 stray"}},
		"a Windows library": {
			build.Archive(build.Member("/", nil), build.Member("/", nil), build.Member("//", []byte("x64\\long name.obj\x00")),
				build.Member("k.dll/", []byte("\x00\x00\xff\xff\x00\x00")), build.Member("/0", build.WindowsObject(windows[1]))),
			[]string{`x64\long name.obj#0 listed`},
		},
		"a DLL that is cut short": {
			build.WindowsProgram(section(".nv_fatb", append(fat("a"), make([]byte, 99)...)))[:len(fat("a"))+140],
			[]string{"-: the file is cut short", "#0 a"},
		},

		"a cubin":                   {cubin("a"), []string{"#0 a"}},
		"a linked cubin":            {build.Cubin("a", blanked("a"), blanked("b")), []string{"#0 a", "#1 b"}},
		"a cubin among data":        {build.Object(section(".rodata", slices.Concat(noise, cubin("a"), noise))), []string{"#0 a"}},
		"a cubin that is cut short": {cubin("a")[:100], []string{"-: not read: it is a cubin whose sections are damaged"}},
		"machine code alone, twice": {
			build.Fat(cubinEntry(build.Zstd, "", cubin("a")), cubinEntry(build.Plain, "", cubin("a"))), []string{"#0 a"},
		},
		"PTX both ways": {build.Fat(cubinEntry(build.LZ4, "k.cu", cubin("a")), ptxEntry), []string{"#0 a"}},
		"PTX both ways, in two fat binaries": {
			build.Object(section(".nv_fatbin", build.Fat(cubinEntry(build.Plain, "", cubin("a")))), section(".data", fat("a"))),
			[]string{"#0 a"},
		},
		"other PTX in the cubin": {build.Fat(cubinEntry(build.LZ4, "k.cu", cubin("b")), ptxEntry), []string{"#0 a", "#1 b"}},
		"an archive of cubins": {
			build.Archive(build.Member("a.cubin/", cubin("a")), build.Member("b.cubin/", cubin("a"))),
			[]string{"a.cubin#0 a", "b.cubin#1 a"},
		},
		"CuPy's PTX":   {[]byte(checksum + kernel("a")), []string{"#0 a"}},
		"CuPy's cubin": {append([]byte(checksum), cubin("a")...), []string{"#0 a"}},

		"C strings": {
			build.Object(named(".rodata", "x\x00"+kernel("a")+"\x00.version 8.0\n.target sm_%d\n.entry k\x00"+kernel("b")+"\x00")),
			[]string{"#0 a", "#1 b"},
		},
		"a string that is in a fat binary too": {
			build.Object(named(".rodata", kernel("a")+"\x00"), section(".nv_fatbin", fat("a"))), []string{"#0 a"},
		},
		"a header with no module": {
			build.Object(named(".rodata", ".version 8.0\n.target sm_80\n\x00")), []string{"-: no PTX: the binary holds no GPU code"},
		},

		"archives of archives": {
			build.Archive(build.Member("in.a/", build.Archive(build.Member("most.a/", build.Archive(build.Member("a.o/", fat("a"))))))),
			[]string{"in.a(most.a(a.o))#0 a"},
		},
		"a wheel": {
			build.Zip(named("p/k.ptx", kernel("k")), named("p/x.py", "print()"), section("p/lib/a.so", object),
				named("__MACOSX/p/._k.ptx", "\x00\x05\x16\x07"), named(".git/k.ptx", kernel("old"))),
			[]string{"p/k.ptx#0 k", "p/lib/a.so#1 listed", "p/lib/a.so#2 stray"},
		},
		"a tar with links": {
			zstded(build.Tar(section("./a.so.1", fat("a")), named("./a.so -> a.so.1", ""), named("b.ptx -> ../b.ptx", ""))),
			[]string{"a.so.1#0 a", "-(b.ptx): not read: the link leads to no file in the archive"},
		},
		"a cubin beside its PTX, and a stale one": {
			build.Tar(section("a.cubin", cubin("a")), named("a.ptx", kernel("a")), section("b.cubin", cubin("old")), named("b.ptx", kernel("b"))),
			[]string{"a.ptx#0 a", "b.cubin#1 old", "b.ptx#2 b"},
		},
		"a download that is cut short": {
			cutTar[:len(cutTar)-200], []string{"-: the gzip data is cut short", "a.ptx#0 a", "-: the tar archive is cut short"},
		},
		"a zip that is cut short": {build.Zip(named("k.ptx", kernel("k")))[:99], []string{"-: the zip archive is damaged"}},
		"an archive of other things": {
			build.Zip(named("notes.txt", "none")), []string{"-: no PTX: the archive holds no PTX file"},
		},
		"archives without end": {deep, []string{"-(z(z(z(z(z(z(z(z(z))))))))): it lies within more than 8 archives"}},
	}
}

func TestEveryPlaceThatHoldsPTX(t *testing.T) {
	for name, test := range places() {
		if got := listed(pipe(t, test.data)); !slices.EqualFunc(got, test.want, strings.HasPrefix) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAFolderAndANameAgree(t *testing.T) {
	modules := func(path string) []string {
		return listed(slices.DeleteFunc(read(t, input.Options{}, path), func(o outcome) bool { return o.err != nil }))
	}
	for name, test := range places() {
		folder := t.TempDir()
		path := write(t, filepath.Join(folder, "file"), test.data)
		if named, found := modules(path), modules(folder); !slices.Equal(named, found) {
			t.Errorf("%s: named it gives %q, and in a folder %q", name, named, found)
		}
	}
}

func TestAnArchiveIsReadLikeItsFolder(t *testing.T) {
	var files []build.File
	folder := t.TempDir()
	for name, data := range map[string]string{
		"a/k.ptx": kernel("a"), "a.b/k.s": kernel("b"), "a/z/k.so": string(fat("c")), "k.ptx.gz": string(gzipped([]byte(kernel("d")))),
		"z/HASH/t.ptx": kernel("t"), "z/HASH/t.cubin": "\x7fELF", "z/HASH/t.json": `{"num_warps": 4}`, "z/HASH/__grp__t.json": "{}",
	} {
		write(t, filepath.Join(folder, name), []byte(data))
		files = append(files, build.Named(name, data))
	}
	describe := func(outcomes []outcome) (lines []string) {
		for _, o := range outcomes {
			must(t, o.err)
			lines = append(lines, fmt.Sprint(o.Cache, o.content))
		}
		return lines
	}
	want := describe(read(t, input.Options{Thorough: true}, folder))
	for _, archive := range [][]byte{build.Zip(files...), build.Tar(files...)} {
		options := input.Options{Thorough: true, Stdin: bytes.NewReader(archive)}
		if got := describe(read(t, options, input.Stdin)); len(got) != 5 || !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestStringsComeBackWhateverStandsAroundThem(t *testing.T) {
	junk := rapid.SampledFrom([]string{"", "\x00", "called `unwrap` on {}", "usage:\n  run it\n", "\x00\x01é"})
	rapid.Check(t, func(rt *rapid.T) {
		// The padding moves each module across the edge of what is searched at a time.
		data := strings.Repeat("\x01", 256<<10-rapid.IntRange(0, 400).Draw(rt, "before the edge"))
		var want []string
		for i := range rapid.IntRange(1, 3).Draw(rt, "modules") {
			want = append(want, kernel(fmt.Sprint("k", i)))
			data += junk.Draw(rt, "before") + want[i]
		}
		data += junk.Draw(rt, "after")
		var got []string
		for _, o := range pipe(t, build.Object(build.Named(".rodata", data))) {
			got = append(got, o.content)
		}
		if !slices.Equal(got, want) {
			rt.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestTheTargetDirectiveDecides(t *testing.T) {
	for _, compression := range []uint64{build.Plain, build.LZ4, build.Zstd} {
		data := build.Fat(build.Entry(90, compression, "", "// .target sm_90\n"+kernel("a")))
		for arch, want := range map[string]int{"sm_80": 1, "sm_90": 0} {
			var skipped string
			got := read(t, input.Options{
				Stdin:   bytes.NewReader(data),
				Wanted:  func(target string) bool { return target == arch },
				Skipped: func(_ model.Origin, target string) { skipped = target },
			}, input.Stdin)
			if len(got) != want || want == 1 && got[0].Target != "sm_80" || want == 0 && skipped != "sm_80" {
				t.Errorf("%s: got %v, and skipped %q", arch, listed(got), skipped)
			}
		}
	}
}

func TestWhatNvccBuildsIsListedOnce(t *testing.T) {
	nvcc := fixture.Tool(t, "nvcc")
	source := fixture.Sample("src/saxpy.cu")
	for flags, wantOptions := range map[string]string{
		"-cubin -lineinfo -arch=sm_80 -maxrregcount=32":                                   "-maxrregcount=32 --generate-line-info",
		"-cubin -lineinfo -arch=sm_100":                                                   "--generate-line-info",
		"-c -lineinfo -gencode arch=compute_80,code=[sm_80,sm_86] -Xfatbin -compress-all": "--generate-line-info",
		"-c -lineinfo -arch=sm_80 -rdc=true":                                              "--compile-only --generate-line-info",
		"-fatbin -G -arch=sm_80":                                                          "",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "built")
			if out, err := exec.Command(nvcc, append(strings.Fields(flags), source, "-o", path)...).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			got := read(t, input.Options{}, path)
			if lines := listed(got); !slices.Equal(lines, []string{"#0 _Z5saxpyifPKfPf vector_add"}) {
				t.Fatalf("got %q", lines)
			}
			for option := range strings.FieldsSeq(wantOptions) {
				if !slices.Contains(got[0].Build.Options, option) {
					t.Errorf("%s is not among %q", option, got[0].Build.Options)
				}
			}
		})
	}
}

// Whatever the bytes, reading ends, numbers rise, and a failure has its place.
func FuzzTexts(f *testing.F) {
	for _, test := range places() {
		if len(test.data) < 8<<10 {
			f.Add(test.data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		options := input.Options{
			Stdin: bytes.NewReader(data), Thorough: true,
			Survey: func(input.MachineCode) {}, Surveys: func() bool { return true },
		}
		last := -1
		for text, err := range input.Texts(t.Context(), []string{input.Stdin}, options) {
			if err == nil {
				if text.Index <= last {
					t.Fatalf("module %d follows %d", text.Index, last)
				}
				last = text.Index
				_, err = io.Copy(io.Discard, text)
			}
			if err != nil && !errors.As(err, new(*input.Error)) && !errors.As(err, new(*model.Gap)) {
				t.Fatalf("%v has no place", err)
			}
		}
	})
}
