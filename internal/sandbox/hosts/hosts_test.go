package hosts

import (
	"strings"
	"testing"
)

var spellings = map[string]string{
	"Example.COM.": "example.com", "*.example.com": "*.example.com", "example.com:8443": "example.com:8443",
	"*.example.com:443": "*.example.com:443", "localhost:80": "localhost:80", "192.0.2.1": "192.0.2.1",
	"[::1]:80": "[::1]:80", "[0:0::1]": "::1", "::1": "::1", "::ffff:192.0.2.1": "192.0.2.1", "my_db": "my_db",
}

func TestParseGivesOneSpelling(t *testing.T) {
	for text, want := range spellings {
		if entry, err := Parse(text); err != nil || entry.String() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, entry, err, want)
		}
	}
}

func TestBadEntriesAllowNothing(t *testing.T) {
	bad := []string{
		"", " ", ".", "*", "*.", "**.example.com", "a.*.example.com", "*example.com", ".example.com", "a..example.com",
		"https://example.com", "example.com/path", "me@example.com", "example.com:", "example.com:0", "example.com:65536",
		"example.com:-1", "example.com:+80", "example.com:http", ":80", "a b", "a\x00b", "a\n", "-a.example.com",
		"ex\u212Ample.com",
		"127.1", "2130706433", "0x7f000001", "*.0.2.1", "192.0.2.0/24", "[example.com]", "[::1", "[::1]80", "fe80::1%eth0",
		strings.Repeat("a", 64) + ".com", strings.Repeat("a.", 1<<20),
	}
	for _, text := range bad {
		if entry, err := Parse(text); err == nil {
			t.Errorf("Parse(%.40q) = %q, want an error", text, entry)
		}
	}
	if list := ParseList(bad); len(list) > 0 {
		t.Errorf("ParseList kept %v", list)
	}
}

func TestCovers(t *testing.T) {
	list := ParseList([]string{"example.com", "*.example.org"}, []string{"db.example.net:5432", "web.example.net:443"})
	for destination, want := range map[string]bool{
		"example.com": true, "EXAMPLE.com.:22": true, "a.example.com": false, "badexample.com": false,
		"a.example.org": true, "a.b.example.org:1": true, "example.org": false, "aexample.org": false, "*.a.example.org": false,
		"db.example.net:5432": true, "db.example.net:5433": false, "db.example.net": false, "web.example.net": true,
		"example.com.example.net": false, "": false,
	} {
		if got := list.Covers(destination); got != want {
			t.Errorf("Covers(%q) = %v, want %v", destination, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entry, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(entry.String()); err != nil || again != entry {
			t.Errorf("%q reads as %#v, and its own text as %#v, %v", text, entry, again, err)
		}
	})
}
