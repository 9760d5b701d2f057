using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Footplant
{
    /// <summary>The functions that events call. An empty name adds no event.</summary>
    [Serializable]
    public class Names
    {
        public string down = "OnFootstep";
        public string up = "";
    }

    /// <summary>
    /// Adds events to the imported clip and not to the import settings, so each import starts without ours.
    /// </summary>
    public class FootstepPostprocessor : AssetPostprocessor
    {
        const string NamesPath = "Assets/footplant.json";

        public override uint GetVersion() => 2;

        /// <summary>Null if the file is not there. The model is imported again when it comes or changes.</summary>
        T Read<T>(string path) where T : class
        {
            context.DependsOnSourceAsset(path);
            try
            {
                return File.Exists(path) ? JsonUtility.FromJson<T>(File.ReadAllText(path)) : null;
            }
            catch (ArgumentException error)
            {
                throw new InvalidDataException($"{path} is not JSON ({error.Message}); mend it or write it again");
            }
        }

        void OnPreprocessModel() => context.DependsOnSourceAsset(assetPath + ".events.json");

        public void OnPostprocessAnimation(GameObject root, AnimationClip clip)
        {
            try
            {
                EventsFile file = Read<EventsFile>(assetPath + ".events.json");
                if (file != null && file.schema != EventsFile.Schema)
                {
                    throw new InvalidDataException($"{assetPath}.events.json is not {EventsFile.Schema}; write it again");
                }
                if (file != null && assetImporter is ModelImporter)
                {
                    AddEvents(clip, (ModelImporter)assetImporter, file, Read<Names>(NamesPath) ?? new Names());
                }
            }
            catch (InvalidDataException error)
            {
                context.LogImportWarning("footplant: " + error.Message);
            }
        }

        void AddEvents(AnimationClip clip, ModelImporter importer, EventsFile file, Names names)
        {
            var cuts = importer.clipAnimations.Length > 0 ? importer.clipAnimations : importer.defaultClipAnimations;
            var cut = cuts.FirstOrDefault(one => one.name == clip.name);
            if (cut == null)
            {
                return;
            }
            // A .meta often keeps the name that the only take of its model had in an earlier export.
            bool hasOneTake = importer.importedTakeInfos.Length == 1;
            var takes = importer.importedTakeInfos.Where(take => hasOneTake || take.name == cut.takeName).ToArray();
            if (takes.Length == 0)
            {
                throw new InvalidDataException(
                    $"the clip {clip.name} of {assetPath} is of the take {cut.takeName}, which the model lacks; choose its Source Take again");
            }
            AnimationEvent[] own = AnimationUtility.GetAnimationEvents(clip);
            double start = (double)cut.firstFrame / takes[0].sampleRate;
            var added = file.InClip(hasOneTake ? file.OnlyTakeOr(takes[0].name) : cut.takeName, start, clip.length, cut.loopTime)
                .Select(step => new AnimationEvent
                {
                    time = (float)step.time,
                    functionName = step.kind == "down" ? names.down : names.up,
                    stringParameter = step.foot,
                    messageOptions = SendMessageOptions.DontRequireReceiver,
                })
                // A clip whose footsteps were placed by its author keeps just those.
                .Where(step => !string.IsNullOrEmpty(step.functionName))
                .Where(step => own.All(other => other.functionName != step.functionName));
            AnimationUtility.SetAnimationEvents(clip, own.Concat(added).OrderBy(step => step.time).ToArray());
        }
    }
}
