package main

type clientCommands struct{}
