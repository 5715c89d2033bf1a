package fastcopy

// Watch has the source report why a statement stays on SQLite. With eager, even quick statements go to the copy.
func (s *Source) Watch(eager bool, onDeclined func(error)) {
	s.skipsTrial, s.onDeclined = eager, onDeclined
}
