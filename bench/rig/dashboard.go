package rig

import (
	"errors"
	"net/http"
	"net/url"
)

// SignIn has the clients browse the dashboard as the holder of a key.
func (s *Server) SignIn(key string) error {
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := browser.PostForm(s.URL+"/panel/entrar", url.Values{"key": {key}})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	cookies := response.Cookies()
	if len(cookies) == 0 {
		return errors.New("signing in gave " + response.Status + " and no cookie")
	}
	return s.Connect("Cookie: " + cookies[0].Name + "=" + cookies[0].Value + "\r\n")
}
