package protocol

import "time"

// Open binds a connection to a session, new or known.
type Open struct {
	ID       string   `json:"id"`
	Agent    string   `json:"agent"`
	Cwd      string   `json:"cwd"`
	Name     string   `json:"name,omitempty"`
	Protocol int      `json:"protocol,omitempty"` // the client's Version
	Offers   []string `json:"offers,omitempty"`
	// Env is the session's environment, or a part of it. Its provider keys serve that session alone, and the
	// values of its secret variables are masked.
	Env map[string]string `json:"env,omitempty"`
	// Words are the user's earlier messages, oldest first. They replace those known, and start no turn.
	Words []string `json:"words,omitempty"`
	// Parent names the session that started this one, for a subagent that the process tree does not show to be one.
	Parent string `json:"parent,omitempty"`
	// Hook says that the caller is a short-lived hook, and the agent is the process that ran it.
	// A hook's session keeps the Cwd that it was first opened with: see Call.Cwd.
	Hook bool `json:"hook,omitempty"`
}

// Opened answers Open.
type Opened struct {
	Protocol int     `json:"protocol"`
	Version  string  `json:"version"` // of the engine's program
	Session  Session `json:"session"`
}

// Prompt is a message that the user typed. It starts a turn.
type Prompt struct {
	Text string `json:"text"`
	// AgentSaid is the agent's last message before this one, if Idle did not bring it.
	AgentSaid string `json:"agentSaid,omitempty"`
}

// Idle says that the agent has stopped, and waits for its user.
type Idle struct {
	AgentSaid string `json:"agentSaid,omitempty"` // its last message
	Aborted   bool   `json:"aborted,omitempty"`   // the user stopped it, so needs no notice
}

// Reset ends what was the session's own, as after pi's /tree, and gives the words of the new branch.
type Reset struct {
	Words []string `json:"words,omitempty"`
}

// Notice is a message for the agent. ID is the granted judgment's, and empty for any other news.
type Notice struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	// Quiet says that the message must not start a run, as with the news of an undo.
	Quiet bool `json:"quiet,omitempty"`
}

// Held says that a call waits for Grant or Refuse until Refusal.Until.
type Held struct {
	CallID  string  `json:"callId,omitempty"`
	Refusal Refusal `json:"refusal"`
}

// Request is the agent's wish to have a rule allowed. Its text is safe to draw.
type Request struct {
	Rule       string    `json:"rule"`
	Definition string    `json:"definition"`
	Reason     string    `json:"reason,omitempty"`
	At         time.Time `json:"at"`
}
