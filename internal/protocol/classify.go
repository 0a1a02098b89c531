package protocol

import "encoding/json"

// Classification asks a pi session to put questions to a model with its own login. It makes one attempt:
// the engine retries.
type Classification struct {
	// Provider is pi's name for it. If it is empty, any provider that pi is logged in to will do.
	Provider string `json:"provider"`
	// Models are classifiers' ids, of which the first that pi knows and is logged in to is used.
	// Without a Provider, an entry may also be written "provider/id".
	Models []string `json:"models"`
	// OrAny says that if none of Models will do, one with "jev" in its id is used, or else any classifier.
	OrAny bool `json:"orAny,omitempty"`
	// BaseURL, if set, takes the place of the baseUrl of pi's model, and is in the same form.
	BaseURL   string              `json:"baseUrl,omitempty"`
	State     json.RawMessage     `json:"state,omitempty"`
	Questions map[string]Question `json:"questions,omitempty"`
	// Chat, if set, goes to the session's own chat model, and the fields above are empty.
	Chat      *Chat `json:"chat,omitempty"`
	TimeoutMs int   `json:"timeoutMs"`
}

// Question is one question of a Classification, in pi's shape.
type Question struct {
	Type         string            `json:"type"`
	Instructions string            `json:"instructions"`
	Criteria     map[string]string `json:"criteria,omitempty"`
}

// Chat is all that the chat model is given: no tools, and nothing of the session's conversation.
type Chat struct {
	System  string `json:"system"`
	Message string `json:"message"` // the one message, in the user's role
}

// Classified answers Classify: with Readings, with the chat model's Text, with NoLogin, or with an Error.
type Classified struct {
	Provider string              `json:"provider,omitempty"` // pi's name for the one that was asked
	Model    string              `json:"model,omitempty"`
	Readings map[string]*float64 `json:"readings,omitempty"`
	// Text is the chat model's whole reply, without its thinking. A reply that was cut short is an Error.
	Text         string   `json:"text,omitempty"`
	InputTokens  int      `json:"inputTokens,omitempty"`
	OutputTokens int      `json:"outputTokens,omitempty"`
	USD          *float64 `json:"usd,omitempty"` // as pi works it out

	NoLogin bool   `json:"noLogin,omitempty"`
	Error   string `json:"error,omitempty"` // pi's message, as it is
	// Status and Headers are those of the provider's HTTP reply, if an Error came with one.
	// Of the headers, only retry-after and retry-after-ms are needed.
	Status  int               `json:"status,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}
