package config

// The variables that the providers read. This file is the one place that lists them.
const (
	// OwnKeyVariable holds a key for the first provider, whichever that is.
	OwnKeyVariable = "PI_JEV_PERMIT_API_KEY"
	// AccountVariable holds the account's id for cloudflare-workers-ai.
	AccountVariable = "CLOUDFLARE_ACCOUNT_ID"
	// TypeSafeURLVariable holds the address of a proxy for typesafe, as it does for the maker's SDK.
	TypeSafeURLVariable = "TYPESAFE_BASE_URL"
)

// PresetKeyVariables lists the variables that can hold a preset's key, in the order in which they are tried.
func PresetKeyVariables(preset string) []string {
	return map[string][]string{
		"typesafe":              {"TYPESAFE_API_KEY", "TYPESAFE_AI_API_KEY"},
		"openrouter":            {"OPENROUTER_API_KEY"},
		"opencode":              {"OPENCODE_API_KEY"},
		"vercel-ai-gateway":     {"AI_GATEWAY_API_KEY"},
		"cloudflare-workers-ai": {"CLOUDFLARE_API_KEY"},
	}[preset]
}

// KeyVariables lists every variable that can hold a provider's key.
func KeyVariables() []string {
	names := []string{OwnKeyVariable}
	for _, preset := range Presets() {
		names = append(names, PresetKeyVariables(preset)...)
	}
	return names
}

// ProviderVariables lists every variable that a provider reads: the keys, and those that say where a key goes.
func ProviderVariables() []string {
	return append(KeyVariables(), AccountVariable, TypeSafeURLVariable)
}
