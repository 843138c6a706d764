package protocol

import "time"

// Fault is an error that omw did not expect. It holds no text from a page.
type Fault struct {
	Kind   string   `json:"kind" doc:"The error's class, such as TypeError."`
	During string   `json:"during,omitempty" doc:"The action or the step that met it."`
	Stack  []string `json:"stack"`
}

// LoggedFault is a fault as the daemon keeps it. Repeats of one fault are counted.
type LoggedFault struct {
	Fault
	// Source is a browser's name, or "daemon".
	Source string    `json:"source"`
	Last   time.Time `json:"last"`
	Count  int       `json:"count"`
}

// Diagnosis is the reply to GET /diagnosis: what has gone wrong since the daemon started.
type Diagnosis struct {
	// Faults has the latest at its end.
	Faults []LoggedFault `json:"faults"`
	// Disconnected says, for each family, which of its browsers left last, and why.
	Disconnected map[Family]string `json:"disconnected"`
	// Refused says why an extension was turned away, unless one has connected since.
	Refused string `json:"refused,omitempty"`
}
