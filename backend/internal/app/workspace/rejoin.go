package workspace

import (
	"errors"
	"slices"
)

// Underway is a question or a goal that has yet to end, with every event that it has sent.
type Underway struct {
	Request Request `json:"request"`
	IsGoal  bool    `json:"is_goal"`
	// AskedAt is in Unix milliseconds.
	AskedAt int64      `json:"asked_at"`
	Events  []RunEvent `json:"events"`
}

// Ongoing is what a page that was loaded again takes over from the one before it.
type Ongoing struct {
	Databases []Database `json:"databases"`
	Runs      []Underway `json:"runs"`
}

// Leave is for when the page has gone, and may come back. Questions and goals go on, and their databases stay open.
// All other work ends, and the other databases are closed as by CloseDatabases. Leave reports whether anything
// goes on.
func (w *Workspace) Leave() (goesOn bool, err error) {
	var idle []*database
	w.mu.Lock()
	for id, r := range w.runs {
		if r.cancel != nil && !slices.ContainsFunc(w.underway, func(u *Underway) bool { return u.Request.Run == id }) {
			r.cancel()
		}
	}
	for id, d := range w.databases {
		if !slices.ContainsFunc(w.underway, func(u *Underway) bool { return u.Request.Database == id }) {
			idle = append(idle, d)
			delete(w.databases, id)
		}
	}
	goesOn = len(w.underway) > 0
	w.mu.Unlock()
	for _, d := range idle {
		err = errors.Join(err, d.close())
	}
	return goesOn, err
}

// Rejoin is a page's first call. It ends what an earlier page left, as Leave does, and returns what goes on. An
// event that it returns may also reach the screen, so the page tells them apart by Sequence.
func (w *Workspace) Rejoin() (Ongoing, error) {
	// A database that did not close cleanly is no reason to keep the page from its questions.
	_, _ = w.Leave()
	ongoing := Ongoing{Databases: []Database{}, Runs: []Underway{}}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, d := range w.databases {
		view := d.shown.Load().view
		if kind, is := w.sampleAt(view.Path); is {
			view.Suggestions = kind.Questions
		}
		ongoing.Databases = append(ongoing.Databases, view)
	}
	for _, u := range w.underway {
		ongoing.Runs = append(ongoing.Runs, *u)
	}
	return ongoing, nil
}

// track lists a request as under way, until the function that it returns is called.
func (w *Workspace) track(u *Underway) (untrack func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.underway = append(w.underway, u)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.underway = slices.DeleteFunc(w.underway, func(other *Underway) bool { return other == u })
	}
}

// tell passes an event to the screen. It keeps the event first, so that a page that rejoins misses none.
func (a *asking) tell(event RunEvent) {
	a.mu.Lock()
	a.told.Events = append(a.told.Events, event)
	a.mu.Unlock()
	a.screen.Send(event)
}
