package api

func (s *Server) exportRoutes() []route { return nil }
