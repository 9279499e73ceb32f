"""What is built on a judge's answers: related terms, synonym groups, trees and exported vectors."""
