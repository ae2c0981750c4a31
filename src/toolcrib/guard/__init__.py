"""What a call may touch, who must agree to it, and how it is taken back."""
