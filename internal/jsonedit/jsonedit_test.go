package jsonedit_test

import (
	"testing"

	"jevpermit/internal/jsonedit"
)

func FuzzSet(f *testing.F) {
	for _, seed := range []string{"", "\ufeff{\r\n// mine\r\n}", `{"gate": {"allow": ["a", /* b */],},}`, `{"gate": 1}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		key := jsonedit.Key("gate.mask")
		editor, err := jsonedit.New(file)
		if err != nil || editor.Set(key, "set") != nil {
			return
		}
		var got string
		again, err := jsonedit.New(editor.Bytes())
		if err != nil || again.Get(key, &got) != nil || got != "set" {
			t.Errorf("%q became %q: %v", file, editor.Bytes(), err)
		}
	})
}
