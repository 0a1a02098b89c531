package protocol

import "encoding/json"

// Classification asks a pi session to put questions to the model with its own login.
type Classification struct {
	Provider  string              `json:"provider"` // pi's name for it
	Models    []string            `json:"models"`   // the first that pi knows is used
	State     json.RawMessage     `json:"state"`
	Questions map[string]Question `json:"questions"`
	TimeoutMs int                 `json:"timeoutMs"`
}

// Question is one question of a Classification, in pi's shape.
type Question struct {
	Type         string            `json:"type"`
	Instructions string            `json:"instructions"`
	Criteria     map[string]string `json:"criteria,omitempty"`
}

// Classified answers Classify: with readings, with NoLogin, or with the provider's Error.
type Classified struct {
	Model        string              `json:"model,omitempty"`
	Readings     map[string]*float64 `json:"readings,omitempty"`
	InputTokens  int                 `json:"inputTokens,omitempty"`
	OutputTokens int                 `json:"outputTokens,omitempty"`
	NoLogin      bool                `json:"noLogin,omitempty"`
	Error        string              `json:"error,omitempty"`
}
