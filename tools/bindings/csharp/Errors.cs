using System;
using System.Collections.Generic;

namespace Rondel
{
    /// <summary>Bad data or misuse. The message names the cause, and the world stays usable.</summary>
    public sealed class RondelException : Exception
    {
        public RondelException(string message) : this(message, Array.Empty<Diagnostic>()) { }

        internal RondelException(string message, IReadOnlyList<Diagnostic> diagnostics) : base(message) => Diagnostics = diagnostics;

        /// <summary>Each mistake of a load, or the line of a rule that has failed.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }

    public enum Severity { Error, Warning, Note }

    /// <summary>A message about a place in a file.</summary>
    public sealed class Diagnostic
    {
        internal Diagnostic(Native.Diagnostic given)
        {
            (File, Message) = (Calls.Text(given.File), Calls.Text(given.Message));
            (Line, Column, Severity) = ((int)given.Line, (int)given.Column, given.Severity);
        }

        /// <summary>Empty if it is about no file.</summary>
        public string File { get; }
        /// <summary>It counts from 1, as <see cref="Column"/> does. Both are 0 if it has no place.</summary>
        public int Line { get; }
        public int Column { get; }
        public Severity Severity { get; }
        public string Message { get; }

        public override string ToString() => Line != 0 ? $"{File}:{Line}:{Column}: {Message}" : Message;
    }
}
