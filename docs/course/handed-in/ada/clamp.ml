let clamp low high x = max low (min high x)
