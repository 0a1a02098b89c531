package mask_test

import (
	"fmt"
	"strings"
	"testing"

	"jevpermit/internal/disk"
	"jevpermit/internal/gate/mask"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/lab"
)

func sessionWith(t testing.TB, dotenv string) (*lab.Lab, *mask.Session) {
	l := lab.New(t)
	l.Write(l.Project+"/.env", dotenv)
	return l, mask.NewSession(l.Paths, l.Project, policy.New(l.Settings(), l.Paths, disk.OS{}))
}

func masked(t testing.TB, s *mask.Session, text string) string {
	t.Helper()
	texts, _, err := s.Mask([]string{text})
	lab.Must(t, err)
	if texts == nil {
		return text
	}
	return texts[0]
}

func TestADotenvFileIsReadAsPeopleWriteIt(t *testing.T) {
	const secret = "made-up-9f8e7d6c5b4a"
	for _, form := range []string{
		"API_KEY=%s", "API_KEY=\"%s\"\n", "export API_KEY='%s'\n", "\ufeffAPI_KEY=%s\r\nPORT=80\r\n",
		"# keys\n\nAPI_KEY=%s # mine\n", "API_KEY = %s\n",
	} {
		_, s := sessionWith(t, fmt.Sprintf(form, secret))
		lab.Same(t, masked(t, s, "got "+secret+"."), "got <redacted:API_KEY>.")
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	_, s := sessionWith(t, "NODE_ENV=development\nPORT=3000\nDEBUG=true\nHOST=localhost\n")
	const text = "listening on localhost:3000 in development mode, true to form"
	lab.Same(t, masked(t, s, text), text)
}

func TestNewSecretsAndThoseOfTheEnvironmentAreMasked(t *testing.T) {
	l, s := sessionWith(t, "API_KEY=made-up-9f8e7d6c5b4a\n")
	masked(t, s, "")
	s.AddVariables(map[string]string{"DEPLOY_TOKEN": "made-up-1a2b3c4d5e6f"})
	l.Write(l.Project+"/.env", "API_KEY=made-up-rotated-0011223344\n")
	lab.Omits(t, masked(t, s, "made-up-9f8e7d6c5b4a made-up-1a2b3c4d5e6f made-up-rotated-0011223344"), "made-up")
	lab.Same(t, s.FindMask("key = <redacted:API_KEY>"), "<redacted:API_KEY>")
}

func TestAFileThatDoesNotParseIsNamed(t *testing.T) {
	_, s := sessionWith(t, "API_KEY=\"never closed\n")
	masked(t, s, "")
	lab.Says(t, fmt.Sprint(s.Problems()), ".env")
	lab.Omits(t, fmt.Sprint(s.Problems()), "never closed")
}

// BenchmarkMask takes pi's largest result, 50 KiB, with 1,000 known values.
func BenchmarkMask(b *testing.B) {
	var dotenv strings.Builder
	for n := range 1000 {
		fmt.Fprintf(&dotenv, "TOKEN_%d=%x-made-up-%d\n", n, n*2654435761, n)
	}
	_, s := sessionWith(b, dotenv.String())
	text := strings.Repeat("src/cart.ts:12: const total = sum(items) // cents\n", 1024) + "9e3779b1-made-up-1"
	lab.Says(b, masked(b, s, text), "<redacted:TOKEN_1>")
	for b.Loop() {
		masked(b, s, text)
	}
}
