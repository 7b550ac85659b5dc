package api

func (s *Server) deliveryRoutes() []route { return nil }
