package workspace

import (
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
)

// Privacy reviews what a model may see of a database.
func (w *Workspace) Privacy(id string) (service.PrivacyReview, error) {
	d, err := w.database(id)
	if err != nil {
		return service.PrivacyReview{}, err
	}
	review, err := d.Privacy(d.ctx)
	if _, isSample := w.sampleAt(d.Location); isSample && err == nil {
		// The people in a sample are made up.
		review.Personal = review.Personal[:0]
	}
	return review, err
}

// SetPrivacy changes what a model may see. It stops the database's runs, which began under the old policy.
func (w *Workspace) SetPrivacy(id string, choice service.PrivacyChoice) (service.PrivacyReview, error) {
	d, err := w.database(id)
	if err == nil {
		err = d.SetPrivacy(d.ctx, choice)
	}
	if err != nil {
		return service.PrivacyReview{}, err
	}
	w.stopAll(func(r *run) bool { return r.database == d })
	d.Study(d.ctx)
	return w.Privacy(id)
}

// relate tells a database of its other versions in the history. That protects it even where their privacy records
// are from the first release, and do not say what they are about.
func relate(d *database, known []history.Database) {
	var folders []string
	for _, other := range known {
		if other.Shape == d.record.Shape || d.IsOnServerOf(other.Path) {
			folders = append(folders, other.Folder)
		}
	}
	d.RelateTo(folders)
}
