let clamp low high x = min low (max high x)
