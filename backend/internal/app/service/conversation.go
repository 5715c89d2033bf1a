package service

import (
	"crypto/rand"
	"slices"
	"sync"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
)

const turnsKept = 10

// Conversation is a run of questions on one database, each of which may follow on from those before.
type Conversation struct {
	database *Database
	id       string
	// trunk is the conversation that this one branched from, or nil.
	trunk *Conversation

	mu      sync.Mutex
	earlier []Recap
	count   int
	// correction is the question that is to be asked in place of a wrong answer, and wrongSQL that answer's query.
	correction, wrongSQL string
}

// Recap is what later questions are told of an answered one, with the privacy policy that was in force at the
// time. Stored conversations depend on its JSON.
type Recap struct {
	agent.Turn `tstype:",extends"`
	Run        string         `json:"run"`
	Policy     privacy.Policy `json:"policy"`
}

// NewConversation starts a conversation, or takes one up after the given turns.
func (d *Database) NewConversation(earlier ...Recap) *Conversation {
	return &Conversation{
		database: d, id: rand.Text(), earlier: earlier[max(len(earlier)-turnsKept, 0):], count: len(earlier),
	}
}

// Branch returns the conversation with other turns as its past, so that a question can follow on from an earlier
// point. An answer that is given there is added to both.
func (c *Conversation) Branch(earlier ...Recap) *Conversation {
	branch := c.database.NewConversation(earlier...)
	branch.id, branch.trunk = c.id, c
	return branch
}

// Recap returns a run's turn, or nil if the conversation no longer keeps it.
func (c *Conversation) Recap(run string) *Recap {
	if found, _, kept := c.find(run); kept {
		return &found
	}
	return nil
}

// turnsUnder returns the turns that are kept, and counts all the turns that there have been. For a turn that
// was answered under another policy, or whose query the screen holds back, it gives only the question, because
// the query and the result may hold what is now private.
func (c *Conversation) turnsUnder(policy privacy.Policy, screen knowledge.Screen) (turns []agent.Turn, count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.earlier {
		isHeld := slices.ContainsFunc(t.Shown, func(shown agent.Recalled) bool { return screen.HoldsQuery(shown.SQL) })
		if !t.Policy.Equal(policy) || t.SQL != "" && screen.HoldsQuery(t.SQL) || isHeld {
			t.Turn = agent.Turn{Question: t.Question}
		}
		turns = append(turns, t.Turn)
	}
	return turns, c.count
}

func (c *Conversation) add(t Recap) {
	if c.trunk != nil {
		c.trunk.add(t)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.earlier = append(c.earlier[max(len(c.earlier)-turnsKept+1, 0):], t)
	c.count++
}

// find returns a run's turn if it is still kept, with the number of kept turns before it.
func (c *Conversation) find(run string) (found Recap, at int, kept bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at = slices.IndexFunc(c.earlier, func(t Recap) bool { return t.Run == run }); at < 0 {
		return Recap{}, 0, false
	}
	return c.earlier[at], at, true
}

func (c *Conversation) forget(run string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.earlier = slices.DeleteFunc(c.earlier, func(t Recap) bool { return t.Run == run })
}

// expectCorrection notes that a question is to be asked in place of the answer with a query.
func (c *Conversation) expectCorrection(question, sql string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.correction, c.wrongSQL = question, sql
}

// correctedBy returns the query of the wrong answer for which a question is asked, or "".
func (c *Conversation) correctedBy(question string) string {
	if c.trunk != nil {
		return c.trunk.correctedBy(question)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if question != c.correction {
		return ""
	}
	return c.wrongSQL
}
