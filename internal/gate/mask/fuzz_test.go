package mask

import "testing"

// Whatever else a dotenv file holds, its secret is masked or the file is known not to parse.
func FuzzDotenv(f *testing.F) {
	for _, seed := range []string{"", "A='b\nc'\n", "export\n", "A=\"${B}\\\"\n", "# a\r\n", "FIRST_TOKEN=other\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		const secret = "made-up-9f8e7d6c5b4a"
		secrets, parsed := secretsOfFile(".env", "FIRST_TOKEN="+secret+"\n"+rest)
		names := map[string]string{}
		for _, found := range secrets {
			if maskable(found.Value) {
				names[found.Value] = plainName(found.Name)
			}
		}
		if masked, _ := newIndex(names, nil).mask(secret); parsed && masked == secret {
			t.Errorf("%q hides the secret before it", rest)
		}
	})
}
