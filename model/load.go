package model

import "errors"

// Loader reads a module's text again. It is safe for concurrent use.
type Loader interface {
	// Text returns the text of an extent.
	Text(Extent) (string, error)
	// Load parses an item, or a run of items, into body and reuses its storage.
	Load(extent Extent, body *Body) error
}

var errNotKept = errors.New("the module's text was not kept")

// Body parses an item, or a run of items, of the module.
func (m *Module) Body(extent Extent) (*Body, error) {
	body := new(Body)
	return body, m.Load(extent, body)
}

// Load is [Module.Body] into the storage of a body that is no longer needed.
func (m *Module) Load(extent Extent, body *Body) error {
	if m.Loader == nil {
		return errNotKept
	}
	return m.Loader.Load(extent, body)
}
