package mask_test

import "testing"

// Whatever else a dotenv file holds, its secret is masked or the file is named in a warning.
func FuzzDotenv(f *testing.F) {
	for _, seed := range []string{"", "A='b\nc'\n", "export\n", "A=\"${B}\\\"\n", "# a\r\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		const secret = "made-up-9f8e7d6c5b4a"
		_, s := sessionWith(t, "FIRST_TOKEN="+secret+"\n"+rest)
		if masked(t, s, secret) == secret && len(s.Problems()) == 0 {
			t.Errorf("%q hides the secret before it", rest)
		}
	})
}
