// The part of the bindings that is not generated: the libraries' names, text and errors.
using System;
using System.Text;

namespace Vast {
    public static unsafe partial class Native {
        const string CoreLibrary = "vast";
        const string StoreLibrary = "vast_store";

        /// <summary>A copy of the library's UTF-8 text, or null for a null pointer.</summary>
        public static string Text(byte* text) {
            if (text == null)
                return null;
            int length = 0;
            while (text[length] != 0)
                length++;
            return Encoding.UTF8.GetString(text, length);
        }

        /// <summary>Throws unless the result is VAST_OK. Pass the error that the call was given, if any.</summary>
        public static void Check(int result, vast_error* error = null) {
            if (result != VAST_OK)
                throw new VastException(result, Text(error != null ? error->message : vast_result_text(result)));
        }
    }

    public sealed class VastException : Exception {
        /// <summary>One of VAST_ERR_*.</summary>
        public int Result { get; }

        public VastException(int result, string message) : base(message) {
            Result = result;
        }
    }
}
